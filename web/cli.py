"""The `mothguard` command. Each command imports what it needs, so that help and `referee` start at once."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from models import WEIGHTS
from referee.errors import InputError

PORT = 8642


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="mothguard", description="A camera referee for card games on a real table."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, does: str, example: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=does, description=does, epilog=f"example: mothguard {name} {example}"
        )

    demo = command("demo", "play a rendered game through the real pipeline", "moths")
    demo.add_argument("game", nargs="?", choices=["moths"], default="moths")
    serve = command("serve", "referee a live table", "--camera 1")
    serve.add_argument(
        "--camera", default="0", help="a webcam's name or number, a stream's URL, or a video file"
    )
    serve.add_argument("--table", type=Path, help="a table file; without one, the page leads through set-up")
    review = command("review", "referee a recording, and print what happened", "game.mp4 --table table.toml")
    review.add_argument("video", type=Path)
    review.add_argument("--table", type=Path, required=True, help="the table file of that recording")
    look = command("look", "show the cards and hands in photos", "photo.jpg --deck moths --out seen")
    look.add_argument("images", nargs="+", metavar="IMAGE")
    look.add_argument("--deck", help="a deck's folder, or moths: also read each card's face")
    look.add_argument("--out", type=Path, metavar="DIR", help="write each photo here, with outlines")
    referee = command("referee", "judge game text", "game.txt")
    referee.add_argument("text", type=Path, metavar="GAME.txt")

    for served in (demo, serve):
        served.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all)")
        served.add_argument("--port", type=int, default=PORT, help=f"default: {PORT}; 0 takes any free port")
        served.add_argument("--data", type=Path, metavar="DIR", help="where the games and the table are kept")
        served.add_argument("--no-browser", action="store_true", help="do not open the page on this computer")
    for seeing in (demo, serve, review, look):
        seeing.add_argument("--weights", type=Path, default=WEIGHTS, help="another detector, as .onnx or .pt")
    for printing in (review, look, referee):
        printing.add_argument("--json", action="store_true", help="print only JSON")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # numpy's matrices here are tiny, and its idle threads spin on cores that the detector needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return int(importlib.import_module(f"web.commands.{options.command}").run(options))
    except InputError as error:
        return complain(error)
    except ImportError as error:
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


def complain(problem: object) -> int:
    print(f"mothguard: {problem}", file=sys.stderr)
    return 1
