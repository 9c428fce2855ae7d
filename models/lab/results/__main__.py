"""Takes every figure of docs/results.md again, and writes its tables. Run it on an idle machine."""

import argparse
from pathlib import Path

from filelock import FileLock

from models.lab.results import drills, games, known_decks, pictures, scored
from models.lab.results.page import Taker, with_table

ROOT = Path(__file__).parents[3]
PAGE = ROOT / "docs" / "results.md"
TABLES: dict[str, Taker] = {
    "photos": scored.photos,
    "from-near": pictures.from_near,
    "real-videos": scored.real_videos,
    "home": scored.home_clips,
    "moths": scored.moths_clips,
    "mbogo": scored.mbogo_clips,
    "known-photos": known_decks.photos,
    "known-clips": known_decks.clips,
    "simulated": games.simulated,
    "drills": drills.held_out,
    "quick-hands": drills.looks_a_second,
    "skin": pictures.skin,
    "look-alikes": pictures.look_alikes,
    "proposals": pictures.proposals,
    "camera-heights": pictures.camera_heights,
    "speed": scored.speed,
    "features": scored.features,
    "long-evening": scored.long_evening,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.results", description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="holds score.py and data")
    parser.add_argument(
        "--only", nargs="+", choices=TABLES, default=TABLES, metavar="TABLE", help=", ".join(TABLES)
    )
    options = parser.parse_args()
    if not (options.shared / "score.py").is_file():
        parser.error(f"There is no score.py in {options.shared}. Name its folder with --shared.")
    for name in options.only:
        rows = list(TABLES[name](options.shared.resolve()))
        # Several runs may share the work.
        with FileLock(ROOT / "runs" / "results.lock"):
            PAGE.write_text(with_table(PAGE.read_text("utf-8"), name, rows), "utf-8")
        print(name, *rows, sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
