"""The tables about single pictures that `score.py` has no measure for."""

from pathlib import Path

from models import GRIPS, MATCHER, WEIGHTS
from models.lab.datasets.scene_parts import gather_props
from models.lab.evaluation import camera_places, proposed_tables, rendered_photos
from models.lab.evaluation.photos import count_numbers
from models.lab.evaluation.real_people import count_holdings
from models.lab.results.page import Rows, of
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.networks.matcher import Matcher

KEPT = Path("runs/tables")
TRAITS = (
    "Colour",
    "A count",
    "One small index",
    "A small number in each corner of a black border",
    "A fine hatching",
)


def from_near(shared: Path) -> Rows:
    detector = Detector(WEIGHTS)
    hands = count_holdings(detector.quick, GripReader(GRIPS), shared / "data/train/hands-at-tables")
    numbers = count_numbers(detector, shared / "data/test/faces-uno")
    digits = numbers["right"] + numbers["wrong"] + numbers["unknown"]
    yield "Real photos", "Result"
    yield "Hands with one card that are read as such", of(hands["card as card"], hands["card"])
    yield "Empty hands that are read as holding one", of(hands["nothing as card"], hands["nothing"])
    yield "Number cards that get their number, with no deck", of(numbers["right"], digits)
    yield (
        "Cards that get a wrong number",
        of(numbers["wrong"] + numbers["others with a number"], numbers.total()),
    )


def skin(_: Path) -> Rows:
    detector, props = Detector(WEIGHTS), gather_props([], rendered_photos.SEED)
    yield "The same 60 rendered rooms, with", "Hands found"
    for name, darkness in (("Light skin", 0.05), ("Dark skin", 0.95), ("Gloves", 0.5)):
        yield name, of(*rendered_photos.hand_recall(detector, props, darkness, 60, gloves=name == "Gloves"))


def look_alikes(_: Path) -> Rows:
    yield "The cards differ only in", "Right, of 120", "Wrong", "Untaught cards named, of 20"
    for name, trait in zip(TRAITS, rendered_photos.TRAITS, strict=True):
        answers = rendered_photos.look_alikes(Matcher(MATCHER), trait, 20)
        yield name, answers["right"], answers["wrong"], answers["stranger named"]


def proposals(_: Path) -> Rows:
    it = proposed_tables.count_proposals(Detector(WEIGHTS).quick, proposed_tables.HELD_OUT, KEPT)
    yield "Rendered tables", "Right outline", "A wrong one", "Both piles", "Every seat, and no more"
    yield it["tables"], it["right"], it["wrong"], it["piles"], it["seats"]


def camera_heights(_: Path) -> Rows:
    cheats = [it for table in range(3) for it in camera_places.cheats_at(2000 + 2 * table)]
    low_down = [(0, name) for name in camera_places.FLOOR_CAMERAS]
    yield (
        "Camera",
        "The card shows",
        *(f"With a second {name}" for _, name in low_down),
        "With no floor in view",
    )
    for degrees in camera_places.ELEVATIONS[camera_places.BETWEEN]:
        place = degrees, camera_places.BETWEEN
        columns = [
            [it.seen(place) for it in cheats],
            *([it.seen(place) or it.seen(other) for it in cheats] for other in low_down),
            [it.seen(place, min(camera_places.MARGINS)) for it in cheats],
        ]
        yield f"{degrees} degrees", *(f"{sum(it) / len(it):.0%}" for it in columns)
