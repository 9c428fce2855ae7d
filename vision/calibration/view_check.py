"""Says what to change about the light and the camera's view. The page puts it in words."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.calibration.propose_layout import look_for_table, look_wide
from vision.calibration.sight_lines import SightLines
from vision.images.geometry import Picture, Points, box_around, box_corners, card_length
from vision.images.pixels import shrunk
from vision.networks.detector import Detector, Sight
from vision.table.card_size import guess_length, measure_cards
from vision.table.layout import Layout, Ruler
from vision.table.motion import grown

SIDE = 480
"""Of the picture in which the light is judged."""
DIM, BURNT, PALE = 70, 248, 195
"""Levels: white paper in too little light, a spot that has lost its detail, and a white table."""
SMALLEST_GLARE = 0.003
"""Of the picture: about a card."""
SMALLEST_CARD = 60
"""Pixels. 80 is advised, and 72 still works."""
ROOM = 0.8
"""Card lengths beyond the table's edge in which a dropped card shows."""
LOWEST = 35
"""Degrees above the table."""
SURE_CARD = 0.55
UNDER_A_MARK = 0.6
"""Card lengths from a pile's mark to the middle of its card."""
NARROWEST = 9
"""Card lengths across the picture. Fewer do not hold a table with its players."""
MOST_CUT_OFF, AT_THE_BORDER = 0.25, 0.01
"""Shares: of the table's edge, and of the picture's width."""


@dataclass(frozen=True)
class Finding:
    kind: Literal[
        "dark",
        "glare",
        "no-table",
        "too-low",
        "too-near",
        "bare",
        "no-cards",
        "bare-pile",
        "small-cards",
        "back",
        "no-room",
        "no-hands",
        "no-fan",
        "few-cards",
    ]
    seats: tuple[str, ...] = ()
    """Those that cannot be judged for it. The last three kinds show only during play."""


def check_light(picture: Picture) -> list[Finding]:
    """For when the table's place is not known. Glare is looked for away from the picture's edges."""
    small = shrunk(picture, SIDE)
    height, width = small.shape[:2]
    table = _mask(small, box_corners((0.15 * width, 0.15 * height, 0.85 * width, 0.85 * height)))
    return _light(small, table, np.ones_like(table))


def check_picture(picture: Picture, detector: Detector) -> list[Finding]:
    """For when the table's place is not known. Only a table with a card on it, seen from above, is good."""
    if (findings := check_light(picture)) == [Finding("dark")]:
        return findings
    sight, top = look_for_table(picture, detector)
    if top is None:
        return [*findings, Finding("no-table")]
    middle = top.mean(axis=0)
    layout = Layout((picture.shape[1], picture.shape[0]), top, middle, middle, {}, has_piles=False)
    cut_off = [Finding("too-near")] if _share_cut_off(layout) > MOST_CUT_OFF else []
    return findings + (_angle(layout) or cut_off or _cards_on(layout, sight))


def _share_cut_off(layout: Layout) -> float:
    corners, border = layout.outline, AT_THE_BORDER * layout.size[0]
    edge = np.linspace(corners, np.roll(corners, -1, axis=0), 10, endpoint=False).reshape(-1, 2)
    return float(((edge < border) | (edge > np.subtract(layout.size, border))).any(axis=1).mean())


def _angle(layout: Layout) -> list[Finding]:
    return [Finding("too-low")] if SightLines(layout, guess_length(layout)).elevation < LOWEST else []


def _cards_on(layout: Layout, sight: Sight) -> list[Finding]:
    lying = [it for it in sight.cards if it.score > SURE_CARD and it.held < 0.5]
    lengths = [card_length(it.corners) for it in lying if layout.depth(it.centre) > 0]
    return _distance(layout, float(np.median(lengths))) if lengths else [Finding("bare")]


def _distance(layout: Layout, length: float) -> list[Finding]:
    if length < SMALLEST_CARD and layout.has_piles:
        return [Finding("small-cards")]
    return [Finding("too-near")] if max(layout.size) < NARROWEST * length else []


def check_view(picture: Picture, layout: Layout, detector: Detector) -> list[Finding]:
    layout = layout.fitted((picture.shape[1], picture.shape[0]))
    length = measure_cards(detector, layout, picture)
    small = shrunk(picture, SIDE)
    table = _mask(small, layout.outline * small.shape[1] / picture.shape[1])
    # A bare dark table has nothing white to judge the light by, so then the room is asked too.
    findings = _light(small, table, table if length else np.ones_like(table))
    findings += _angle(layout)
    if not layout.has_piles:
        findings += _cards_on(layout, look_wide(picture, detector))
    elif length is None:
        findings.append(Finding("no-cards"))
    else:
        findings += _distance(layout, length) or _bare_pile(picture, layout, detector, length)
    return findings + check_seats(Ruler(layout, length or guess_length(layout)))


def _bare_pile(picture: Picture, layout: Layout, detector: Detector, length: float) -> list[Finding]:
    """A mark beside its pile would miss every move there. A card counts for the nearer mark only."""
    marks = np.array([layout.discard, layout.draw])
    sight = detector.find(picture, 64 / length, grown(box_around(marks), 1.5 * length))
    gaps = [np.linalg.norm(marks - it.centre, axis=1) for it in sight.cards if it.score > SURE_CARD]
    covered = {int(gap.argmin()) for gap in gaps if gap.min() < UNDER_A_MARK * length}
    return [Finding("bare-pile")] if len(covered) < len(marks) else []


def check_seats(ruler: Ruler) -> list[Finding]:
    """The seats that cannot be judged from where the camera stands."""
    seats, lines = ruler.layout.seats, SightLines(ruler.layout, ruler.length)
    findings = [
        Finding("back", tuple(filter(lines.has_back_to_camera, seats))),
        Finding("no-room", tuple(name for name, seat in seats.items() if not _has_room(ruler, seat))),
    ]
    return [it for it in findings if it.seats]


def _mask(small: Picture, outline: Points) -> Picture:
    return cv2.fillPoly(np.zeros(small.shape[:2], np.uint8), [np.rint(outline).astype(np.int32)], (1,)) > 0


def _light(small: Picture, table: Picture, lit: Picture) -> list[Finding]:
    """The brightest things in `lit` tell the light, where the average would tell the table's colour."""
    if lit.any() and np.percentile(small[lit].max(axis=1), 99.9) < DIM:
        return [Finding("dark")]
    return [Finding("glare")] if _has_glare(small.min(axis=2), table) else []


def _has_glare(white: Picture, table: Picture) -> bool:
    """Glare is burnt out and fades into the table. Paper, plates and a white table end at an edge."""
    burnt = cv2.morphologyEx(((white >= BURNT) & table).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    if not burnt.any() or np.median(white[table]) > PALE:
        return False
    _, spots, stats, _ = cv2.connectedComponentsWithStats(burnt)
    areas = stats[1:, cv2.CC_STAT_AREA]
    for spot in np.argsort(-areas)[:4]:
        if areas[spot] < SMALLEST_GLARE * white.size:
            break
        away = cv2.distanceTransform((spots != spot + 1).astype(np.uint8), cv2.DIST_L2, 3)
        rings = (white[table & (away > near) & (away <= near + 3)] for near in range(0, 60, 3))
        levels = np.array([BURNT, *(np.median(ring) for ring in rings if ring.size)])
        if levels.min() < PALE and -np.diff(levels).min() < 0.35 * (BURNT - levels.min()):
            return True
    return False


def _has_room(ruler: Ruler, seat: Points) -> bool:
    layout = ruler.layout
    inward = np.array([layout.depth(seat + step) - layout.depth(seat - step) for step in 2 * np.eye(2)])
    beyond = seat - inward / max(float(np.linalg.norm(inward)), 1e-6) * ROOM * ruler.length_at(seat)
    return bool(((beyond >= 0) & (beyond <= layout.size)).all())
