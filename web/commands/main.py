"""The `mothguard` command. Each command imports what it needs, so that help and `referee` start at once."""

import argparse
import ctypes
import importlib
import io
import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from models import WEIGHTS
from referee.errors import InputError
from referee.rules.registry import GAMES, shop_decks
from web.commands.output import complain

PORT = 8642
NO_DLL = "DLL load failed"
BLOCKED = (
    "If that is there already, Smart App Control may be blocking the file: see Windows Security > "
    "App & browser control."
)
M_ARENA_MAX, POOLS = -8, 2


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="mothguard",
        description="A camera referee for card games on a real table. With no command it serves, and the "
        "page leads through set-up.",
        epilog="examples: mothguard | mothguard demo mbogo | mothguard deck print moths | mothguard doctor",
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, does: str, example: str, among: Any = commands) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = among.add_parser(
            name.split()[-1], help=does, description=does, epilog=f"example: mothguard {name} {example}"
        )
        return added

    demo = command("demo", "play a rendered game through the real pipeline", "moths")
    demo.add_argument("game", nargs="?", choices=["moths", "mbogo"], default="moths")
    serve = command("serve", "referee a live table", "--camera 1")
    serve.add_argument("--table", type=Path, help="a table file; without one, the page leads through set-up")
    serve.add_argument(
        "--deck", action="append", default=[], metavar="DIR", help="a deck's folder for set-up to offer"
    )
    serve.add_argument("--floor-camera", metavar="CAMERA", help="a second camera, under the table")
    serve.add_argument(
        "--record",
        action="store_true",
        help="keep each game's video and the guard's verdicts in the data folder",
    )
    review = command("review", "referee a recording, and print what happened", "game.mp4 --table table.toml")
    review.add_argument(
        "videos",
        nargs="+",
        type=Path,
        metavar="VIDEO",
        help="a video, or its parts in order; a recording's folder; or an exported evening",
    )
    review.add_argument("--table", type=Path, help="the table file of that video; without, one is proposed")
    review.add_argument(
        "--floor-camera",
        type=Path,
        metavar="FILE",
        help="a video from under the table, begun at the same time",
    )
    review.add_argument(
        "--out", type=Path, metavar="FILE.mp4", help="also write the video with what was seen drawn on it"
    )
    review.add_argument(
        "--hands", action="store_true", help="with --json: also a line for each look, with the hands in sight"
    )
    look = command("look", "show the cards and hands in photos", "photo.jpg --deck moths --out seen")
    look.add_argument("images", nargs="+", metavar="IMAGE")
    look.add_argument("--deck", help="uno, 52, a game's name or a deck's folder: also read each card's face")
    look.add_argument("--out", type=Path, metavar="DIR", help="write each photo here, with outlines")
    referee = command("referee", "judge game text", "game.txt")
    referee.add_argument("text", type=Path, metavar="GAME.txt")
    jobs = command("deck", "print a deck, make one from photos, or check one", "print moths").add_subparsers(
        dest="job", required=True, metavar="JOB"
    )
    printed = command(
        "deck print", "write one of our decks as a PDF", "moths --out moths.pdf --low-ink", jobs
    )
    printed.add_argument("game", metavar="|".join(name for name, rules in GAMES.items() if rules.printable))
    printed.add_argument("--out", type=Path, metavar="FILE.pdf", help="default: the game's name")
    printed.add_argument("--paper", default="a4", metavar="a4|letter")
    printed.add_argument("--low-ink", action="store_true", help="outlines on white")
    printed.add_argument("--language", default="en", metavar="en|nl", help="of the rules card")
    learn = command(
        "deck learn", "make a deck's folder from photos of one or many cards", "photos --out my-deck", jobs
    )
    learn.add_argument("photos", nargs="+", type=Path, metavar="PHOTO", help="a photo, or a folder of them")
    learn.add_argument("--out", type=Path, required=True, metavar="DIR", help="the new deck's folder")
    learn.add_argument(
        "--names", metavar="A,B,C", help="a name for each card, or for each different face, in reading order"
    )
    learn.add_argument("--replace", action="store_true", help="move a deck that is at DIR aside, to DIR-old")
    learn.add_argument(
        "--preset", choices=list(shop_decks()), help="the names are those on such a deck: map them to ours"
    )
    check = command("deck check", "name the cards that are too alike or badly photographed", "my-deck", jobs)
    check.add_argument("deck", metavar="DECK", help="a deck's folder, or a game's name")
    command("launcher", "leave a file on the desktop that starts Mothguard", "")
    doctor = command("doctor", "check the camera, the speed and the way to the tablet", "--camera 1")
    doctor.add_argument("--table", type=Path, help="a table file; default: the saved one")
    doctor.add_argument(
        "--wait",
        type=int,
        default=30 * sys.stdout.isatty(),
        metavar="SECONDS",
        help="for a tablet to connect",
    )
    bench = command("bench", "measure speed and memory beside two baselines", "game.mp4 --table table.toml")
    bench.add_argument("video", nargs="?", type=Path, help="default: the demo clip of each game")
    bench.add_argument(
        "--table", type=Path, help="the table file of that video; default: the .toml beside it"
    )
    bench.add_argument("--seconds", type=float, default=30, help="how much of the video to use (default: 30)")
    bench.add_argument(
        "--only",
        nargs="+",
        choices=["review", "ultralytics", "live", "still", "features", "growth", "long"],
        help="beside decoding; default: the first four",
    )
    tune = command(
        "fine-tune",
        "train the detector further on a video of your own table",
        "game.mp4 --table table.toml --out ours",
    )
    tune.add_argument("video", type=Path, help="a video, or a folder that `serve --record` wrote")
    tune.add_argument("--table", type=Path, help="the table file of that video")
    tune.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for the new weights; run again to resume"
    )
    tune.add_argument("--steps", type=int, default=200, help="default: 200")

    for filming in (serve, doctor):
        filming.add_argument("--camera", help="a webcam's name or number, a stream's URL, or a video file")
    for served in (demo, serve, doctor):
        served.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all)")
        served.add_argument("--port", type=int, default=PORT, help=f"default: {PORT}; 0 takes any free port")
        served.add_argument("--data", type=Path, metavar="DIR", help="where the games and the table are kept")
    for opening in (demo, serve):
        opening.add_argument(
            "--no-browser", action="store_true", help="do not open the page on this computer"
        )
        opening.add_argument(
            "--plain-http", action="store_true", help="serve tablets unencrypted: the Wi-Fi can listen in"
        )
        opening.add_argument(
            "--certificate",
            type=Path,
            metavar="FILE.pem",
            help="a key and certificate of your own, for HTTPS",
        )
    for seeing in (demo, serve, review, look, learn, check, doctor, bench):
        seeing.add_argument("--device", help="run the detector through ultralytics on 0 (a GPU), mps or cpu")
        seeing.add_argument("--weights", type=Path, default=WEIGHTS, help="another detector, as .onnx or .pt")
    for printing in (review, look, referee, learn, check, doctor, bench):
        printing.add_argument("--json", action="store_true", help="print only JSON")
    return top


def _share_memory_between_threads() -> None:
    """glibc keeps what each thread has freed for that thread alone, which comes to some 30 MB in a game."""
    if platform.libc_ver()[0] == "glibc":
        os.environ["MALLOC_ARENA_MAX"] = str(POOLS)  # for the processes that this one starts
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, POOLS)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    serves = not words or (words[0].startswith("--") and not "--help".startswith(words[0]))
    options = parser().parse_args(["serve"] * serves + words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # numpy's matrices here are tiny, and its idle threads spin on cores that the detector needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The same goes for OpenCV's threads and the small pictures that it mostly gets.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    _share_memory_between_threads()
    try:
        return int(importlib.import_module(f"web.commands.{options.command.replace('-', '_')}").run(options))
    except InputError as error:
        return complain(f"{error} {BLOCKED}" if NO_DLL in str(error) else error)
    except ImportError as error:
        if NO_DLL in str(error):
            return complain(
                f"Windows cannot load a part that I need ({error}). Install the Visual C++ runtime from "
                f"aka.ms/vcredist, and on an N edition also the Media Feature Pack. {BLOCKED}"
            )
        if "libGL" not in str(error) and "libg" not in str(error) and "libxcb" not in str(error):
            raise
        return complain(f"OpenCV cannot start ({error}). Run: sudo apt-get install libgl1 libglib2.0-0")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return complain(
            f"{error.filename or 'The system says'}: {error.strerror or error}. Check the name and try again."
        )
    except KeyboardInterrupt:
        return 130
