"""Films rendered games once, and keeps the videos: rendering is slow."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

from models.lab.room.games import SeatedGame
from models.lab.simulator.mbogo.game import MbogoGame
from models.lab.simulator.mogel.round import MogelRound
from vision.output.video_writer import VideoWriter


def filmed(game: SeatedGame | MbogoGame | MogelRound, cache: Path) -> tuple[Path, list[dict[str, Any]]]:
    """The game's video, and what happened in it."""
    video = cache / f"{game.setup.game}-{game.seed}.mp4"
    truth = video.with_suffix(".truth.jsonl")
    if not truth.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with closing(VideoWriter(video, game.stage.lens.size, quality=23)) as writer:
            for frame in game.frames():
                writer.write(frame.t, frame.picture)
        truth.write_text("".join(json.dumps(event) + "\n" for event in game.truth))
    return video, [json.loads(line) for line in truth.read_text().splitlines()]
