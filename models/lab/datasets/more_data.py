"""Puts the public photos, card art and textures that models/README.md lists into the `--more` folder."""

import argparse
import csv
import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

FREE_LICENCES = {4, 5}
"""COCO's numbers for CC BY and CC BY-SA."""
MEASURED_ON = {122962, 144003, 156076, 224807, 242946, 363666, 496571, 579070}
"""COCO photos of people round a table, which are kept for measuring."""
STILL_PHOTO = re.compile(r"(\d{12})_jpg")
"""The other names in that set are of video frames and stock photos."""
BRANDED = {"bread", "can", "cereal", "lemon", "soda"}
NARROWEST_CARD = 70


def originals(folder: Path) -> list[Path]:
    """Roboflow keeps several altered copies of each photo. One of each is enough."""
    return list({it.name.split(".rf.")[0]: it for it in sorted(folder.glob("*/images/*"))}.values())


def yolo_rows(photo: Path) -> list[list[float]]:
    labels = Path("labels".join(str(photo.with_suffix(".txt")).rsplit("images", 1)))
    return [[float(it) for it in line.split()] for line in labels.read_text().splitlines() if line.strip()]


def write_set(folder: Path, photos: Iterable[Path], label: str | None = None) -> None:
    """With a `label`, the boxes that the set's own people drew are kept under that name."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    with (folder / "boxes.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["image", "label", "x0", "y0", "x1", "y1"])
        for photo in photos:
            name = photo.name.split(".rf.")[0].removesuffix(".jpg") + ".jpg"
            shutil.copyfile(photo, folder / "images" / name)
            with Image.open(photo) as opened:
                width, height = opened.size
            for _, x, y, across, down in (it for it in yolo_rows(photo) if len(it) == 5) if label else []:
                left, top = (x - across / 2) * width, (y - down / 2) * height
                box = left, top, left + across * width, top + down * height
                rows.writerow([name, label, *(round(it, 1) for it in box)])


def free_coco_photos(sources: Path) -> list[Path]:
    listed = json.loads((sources / "COCO_Dataset/annotations/captions_val2017.json").read_text())["images"]
    free = {
        it["file_name"] for it in listed if it["license"] in FREE_LICENCES and it["id"] not in MEASURED_ON
    }
    return [it for it in sorted(sources.glob("coco_yolo/coco/images/*/*")) if it.name in free]


def write_pictures(folder: Path, paths: Iterable[Path], longest: int, mode: str = "RGBA") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        with Image.open(path) as opened:
            picture = opened.convert(mode)
        picture.thumbnail((longest, longest))
        picture.save(folder / f"{path.stem}.png")


def write_decks(folder: Path, cardsets: Path) -> None:
    for cardset in sorted(cardsets.glob("cardset-*")):
        faces, backs = sorted(cardset.glob("[01][0-9][cdhs].*")), sorted(cardset.glob("back*"))
        if len(faces) >= 32 and backs:
            with Image.open(faces[0]) as face:
                fits = face.width >= NARROWEST_CARD and face.width / face.height < 0.8
            if fits:
                write_pictures(folder / cardset.name, [*faces[::3], backs[0]], 180, "RGB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.datasets.more_data", description=__doc__)
    parser.add_argument("sources", type=Path, help="has a folder for each source, by its own name")
    parser.add_argument("--out", type=Path, default=Path("runs/more"))
    options = parser.parse_args()
    sources, out = options.sources, options.out
    hands = originals(sources / "Bare_hands/Glove Hand and Bare Hand.v1i.yolov8")
    write_set(out / "hands-open", [it for it in hands if {row[0] for row in yolo_rows(it)} == {0}], "hand")
    floors = originals(sources / "grasp-point-calculation/datasets/card-detect.v11i.yolov11")
    write_set(out / "floors", [it for it in floors if it.name.startswith(("IMG_3", "IMG_4"))])
    write_set(out / "phones", originals(sources / "puretimer-ai/dataset"))
    poker = originals(sources / "realtime-poker-card-detection-jetson/datasets/poker-cards-4")
    write_set(out / "poker", poker, "card")
    people = [
        it
        for it in originals(sources / "Person-Tracker/Capston2-11")
        if (still := STILL_PHOTO.match(it.name)) and int(still[1]) not in MEASURED_ON
    ]
    write_set(out / "people", free_coco_photos(sources) + people, "person")
    write_decks(out / "decks", sources / "PySolFC-Cardsets")
    stamps = sources / "tuxpaint/usr/share/tuxpaint/stamps"
    things = [it for kind in ("food", "household") for it in sorted((stamps / kind).rglob("*.png"))]
    write_pictures(out / "things", things, 130)
    textures = sorted(sources.glob("robosuite/robosuite/models/assets/textures/*.png"))
    write_pictures(out / "surfaces", [it for it in textures if it.stem not in BRANDED], 512, "RGB")


if __name__ == "__main__":
    main()
