"""`mothguard bench`."""

import json
import multiprocessing
import tempfile
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from models import DECKS
from models.simulator.moths.short_game import ShortGame
from referee.deck import read_deck
from referee.errors import InputError
from vision.output.video_writer import VideoWriter
from vision.sources.open_source import Recording
from web.commands.bench import live, offline
from web.commands.bench.meters import Figures, first
from web.commands.bench.offline import Clip
from web.commands.progress import counted
from web.storage.table_file import Table, read_table, write_table

RUNS: dict[str, Callable[[Clip], Figures]] = {
    "decoding": offline.decoding,
    "review": offline.ours,
    "ultralytics": offline.ultralytics,
    "live": live.live,
    "still": partial(live.live, still=True),
    "long": live.long_game,
}
RENDERED_GAME = 9
"""Overhead, at 1080p."""


def run(options: Namespace) -> int:
    if not 1 <= options.seconds <= 3600:
        raise InputError("--seconds is from 1 to 3600.")
    with tempfile.TemporaryDirectory() as scratch:
        video = options.video or _render(Path(scratch), options.seconds)
        table = options.table or video.with_suffix(".toml")
        read_table(table)
        seconds = min(options.seconds, Recording(video).seconds or options.seconds)
        clip, results = Clip(video, table, seconds, options.weights, options.device), dict[str, Figures]()
        for name in counted(["decoding", *(options.only or list(RUNS)[1:-1])], "runs"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
                try:
                    results[name] = apart.submit(RUNS[name], clip).result()
                except InputError as error:
                    if name != "ultralytics":
                        raise
                    results[name] = {"skipped": str(error)}
    results["ratios"] = _ratios(results)
    print(json.dumps(results) if options.json else "\n".join(_report(results, seconds)))
    return 0


def _render(folder: Path, seconds: float) -> Path:
    game, video = ShortGame(RENDERED_GAME), folder / "game.mp4"
    write_table(
        Table(game.setup, "moths", read_deck(DECKS / "moths"), game.stage.layout), video.with_suffix(".toml")
    )
    with closing(VideoWriter(video, game.stage.lens.size, quality=26)) as writer:
        for frame in first(seconds, game.frames()):
            # It is rendered at 15 frames a second, and a webcam gives 30.
            for shown in (frame, replace(frame, t=frame.t + 1 / 30)):
                writer.write(shown.t, shown.picture)
    return video


def _ratios(results: dict[str, Figures]) -> Figures:
    def ratio(a: str, b: str, key: str) -> float | None:
        return results[a][key] / results[b][key] if all(key in results.get(it, {}) for it in (a, b)) else None

    sizes = results.get("long", {}).get("mb_after_each_round")
    ratios = {
        "review is as fast as ultralytics times": ratio("ultralytics", "review", "seconds"),
        "review takes the time of decoding times": ratio("review", "decoding", "seconds"),
        "a live table takes the CPU of decoding times": ratio("live", "decoding", "cpu"),
        "a still table takes the CPU of decoding times": ratio("still", "decoding", "cpu"),
        "ten times the game takes the memory times": sizes and sizes[-1] / sizes[0],
    }
    return {name: value for name, value in ratios.items() if value}


def _report(results: dict[str, Figures], seconds: float) -> list[str]:
    lines = [
        f"{seconds:.0f} s of video, {results['decoding']['frames']} frames",
        f"{'':14}time s   CPU s   cores   peak MB",
    ]
    for name, it in results.items():
        if "seconds" in it:
            wall, cpu = it["seconds"], it["cpu"]
            lines.append(f"{name:12}{wall:8.1f}{cpu:8.1f}{cpu / wall:8.2f}{it['peak_mb']:10.0f}")
        lines += [f"  {stage:18}{spent:6.2f} s" for stage, spent in it.get("stages", {}).items()]
        lines += [f"  and {it['loading']:.1f} s to load the model and the deck"] if "loading" in it else []
        lines += [f"{name:12}skipped. {it['skipped']}"] if "skipped" in it else []
        lines += [f"  kept up with {it['looks_kept']:.0%} of the looks"] if "looks_kept" in it else []
        for kind in (kind for kind in ("moves", "alerts") if it.get(kind, {}).get("count")):
            delay = f"{it[kind]['p95_ms']:.0f} ms (95th percentile)"
            lines.append(f"  {it[kind]['count']} {kind}, from the deciding frame to the tablet: {delay}")
        if sizes := it.get("mb_after_each_round"):
            lines.append(f"{name:12}MB after each round: {' '.join(f'{size:.0f}' for size in sizes)}")
    return lines + [f"{name} {value:.2f}" for name, value in results["ratios"].items()]
