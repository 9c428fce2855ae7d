"""The tables that `score.py` gives, by running the `mothguard` command as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from models.lab.results.page import Rows, of

CLIPS = (
    "Moves",
    "False moves",
    "True fouls called",
    "False fouls",
    "Cheats with an alert",
    "Of those in plain sight",
    "False alerts",
    "False hunches",
)


def printed(folder: Path, *command: str | Path) -> list[Any]:
    """Each line of JSON. The `mothguard` that runs is the one beside this Python."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    lines = subprocess.check_output(command, cwd=folder, env=os.environ | {"PATH": path}, text=True)
    return [json.loads(it) for it in lines.splitlines()]


def _score(shared: Path, kind: str, pattern: str, *more: str) -> Any:
    return printed(shared, sys.executable, "score.py", kind, *sorted(shared.glob(f"data/{pattern}")), *more)[
        0
    ]


def _found(score: Any, kind: str) -> str:
    return of(score[kind] * score[f"{kind}_found"], score[kind]) if score[kind] else "none"


def _clips(score: Any) -> list[object]:
    moves = [_found(score, "moves"), score["moves_false"]] if "moves" in score else ["", ""]
    fouls = [_found(score, "fouls"), score["fouls_false"]] if "fouls" in score else ["", ""]
    cheats = [_found(score, "cheats"), _found(score, "plain_cheats")]
    return [*moves, *fouls, *cheats, score["cheats_false"], score["hunches_false"]]


def photos(shared: Path) -> Rows:
    yield "Real photos", "Recall", "Precision", "Besides"
    it = _score(shared, "points", "test/people")
    false = f"False cards: {it['cards_false']}"
    yield f"{it['hands']} hands of people round a table", it["hand_recall"], it["hand_precision"], false
    it = _score(shared, "points", "test/tables")
    held = f"Held cards: {of(it['held'] * it['held_recall'], it['held'])}"
    yield f"Cards on {it['images']} tables of other games", it["card_recall"], it["card_precision"], held
    yield "Hands on those", it["hand_recall"], it["hand_precision"], ""
    for name, folder, kind in (
        ("Playing cards in clutter", "cards", "card"),
        ("Hands at a card game", "hands-at-tables", "hand"),
        ("Hands from above, some in gloves", "hands-from-above", "hand"),
    ):
        it = _score(shared, "boxes", f"test/{folder}", kind)
        yield f"{name}, {it['images']} photos", it["recall"], it["precision"], ""
    it = _score(shared, "boxes", "test/no-cards", "card")
    yield (
        f"Wooden blocks, {it['images']} photos",
        "",
        "",
        f"False cards: {it['false_per_image'] * it['images']:.0f}",
    )
    it = _score(shared, "faces", "test/faces-uno")
    wrong = f"Wrong names: {it['wrong']:.1%}. Untaught cards named: {it['strangers_named']:.1%}"
    yield f"Faces of a deck that was shown once, {it['photos']} photos", it["right"], "", wrong


def real_videos(shared: Path) -> Rows:
    meeting, pile = _score(shared, "hands", "real/meeting.mp4"), _score(shared, "clips", "real/pile.mp4")
    found = meeting["hands"] * meeting["found"]
    hands, owned = of(found, meeting["hands"]), of(found * meeting["right_owner"], found)
    followed = {
        "meeting": f"Hands: {hands}. Right owner: {owned}. False hands: {meeting['false']}",
        "pile": f"Plays: {_found(pile, 'moves')}. False moves: {pile['moves_false']}",
    }
    yield "Real video", "False alerts", "False hunches", "Followed"
    for video in sorted(it for it in (shared / "data" / "real").iterdir() if it.suffix in (".mp4", ".avi")):
        said = printed(shared, "mothguard", "review", video, "--table", video.with_suffix(".toml"), "--json")
        events = [it["event"] for it in said]
        yield (
            f"`{video.name}`",
            events.count("suspicion"),
            events.count("hunch"),
            followed.get(video.stem, ""),
        )


def home_clips(shared: Path) -> Rows:
    yield "Home clips, as", *CLIPS
    yield "False Moths", *_clips(_score(shared, "clips", "home/*.mp4"))
    yield "Just watch", *_clips(_score(shared, "watch", "home/*.mp4"))


def moths_clips(shared: Path) -> Rows:
    yield "Clips", *CLIPS
    for view in ("overhead", "shelf", "low"):
        yield f"Room, {view}", *_clips(_score(shared, "clips", f"room/moths-{view}.mp4"))
    yield "The same three, as Just watch", *_clips(_score(shared, "watch", "room/moths-*.mp4"))
    yield "Three staged", *_clips(_score(shared, "clips", "staged/moths-*.mp4"))


def mbogo_clips(shared: Path) -> Rows:
    yield "Clips", *CLIPS[:4]
    yield "Two in a room", *_clips(_score(shared, "clips", "room/mbogo-*.mp4"))[:4]
    yield "Two staged", *_clips(_score(shared, "clips", "staged/mbogo-*.mp4"))[:4]


def speed(shared: Path) -> Rows:
    def bench(clip: str, seconds: int, *runs: str) -> Any:
        options = "--seconds", str(seconds), "--json", "--only", *runs
        return printed(shared, "mothguard", "bench", f"data/{clip}.mp4", *options)[0]

    stock, home = (
        bench("room/moths-shelf", 25, "review", "ultralytics"),
        bench("home/five-shelf", 40, "review", "live"),
    )
    ratios, live = home["ratios"], home["live"]
    quicker = stock["ratios"]["review is as fast as ultralytics times"]
    yield "Measure", "Result"
    yield "`review` against ultralytics' `track` with a stock YOLO11n", f"{quicker:.1f} times as fast"
    yield (
        "The CPU of `review`, against decoding alone",
        f"{ratios['review takes the CPU of decoding times']:.1f} times",
    )
    yield "The same for a live table", f"{ratios['a live table takes the CPU of decoding times']:.1f} times"
    yield "A live table at 1080p, with a tablet's requests", f"{live['cpu'] / live['seconds']:.2f} cores"
    yield "The share of the looks that it keeps up with", f"{live['looks_kept']:.0%}"
    yield (
        "From the deciding frame of a move to the tablet, 95th percentile",
        f"{live['moves']['p95_ms']:.0f} ms",
    )
    yield "Peak memory in `review`, and live", f"{home['review']['peak_mb']:.0f} and {live['peak_mb']:.0f} MB"


def features(shared: Path) -> Rows:
    options = "--seconds", "60", "--json", "--only", "features"
    (results,) = printed(shared, "mothguard", "bench", "data/home/five-shelf.mp4", *options)
    yield "Feature", "6 seconds, or 4 photos", "Ten times that"
    for name, spent in results["features"].items():
        yield name, *[*(f"{it:.1f}" for it in spent), ""][:2]


def long_evening(shared: Path) -> Rows:
    clip = "data/room/moths-shelf.mp4"
    grown = printed(shared, "mothguard", "bench", clip, "--seconds", "1", "--json", "--only", "growth")[0][
        "growth"
    ]
    yield "Measure", "Usual", "Ten times the size"
    for key, name in (
        ("move_ms", "Milliseconds for a move with its new state, after 200 and 2,000 moves"),
        ("state_kb", "Kilobytes of that state"),
        ("undo_ms", "Milliseconds for an Undo"),
        ("recap_ms", "Milliseconds for the recap"),
        ("start_up_s", "Seconds to start, with 50 and 500 stored games"),
    ):
        yield name, *(f"{it:.1f}" for it in grown[key])
