"""Pictures for people: what the eyes saw, drawn over the frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.images.geometry import Picture, box_corners
from vision.images.pixels import shrunk
from vision.networks.detector import Sight

GOLD, SKY, RED = (60, 200, 255), (255, 200, 90), (70, 70, 255)


def outlined(
    picture: Picture, sight: Sight, longest: int, labels: Sequence[str], thickness: int = 1
) -> Picture:
    """A small copy with cards and hands outlined. `labels` go with the cards."""
    small = shrunk(picture, longest).copy()
    scale = small.shape[1] / picture.shape[1]
    shapes = [(card.corners, GOLD) for card in sight.cards] + [
        (box_corners(hand.box), SKY) for hand in sight.hands
    ]
    shapes += [(box_corners(fan.box), RED) for fan in sight.fans]
    for corners, colour in shapes:
        cv2.polylines(
            small,
            [np.rint(corners * scale).astype(np.int32)],
            True,
            colour,
            thickness + bool(labels),
            cv2.LINE_AA,
        )
    for card, label in zip(sight.cards, labels, strict=False):
        (width, height), below = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, 0.55, 1)
        x, y = (card.centre * scale - (width / 2, 0)).astype(int).tolist()
        cv2.rectangle(small, (x - 3, y - height - 2), (x + width + 3, y + below), (20, 20, 20), -1)
        cv2.putText(small, label, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.55, GOLD, 1, cv2.LINE_AA)
    return small


def contact_sheet(cards: Sequence[tuple[Picture, str]], columns: int = 8) -> Picture:
    """The cards in rows, each over its caption."""
    width, height, gap, line = 151, 211, 14, 28
    rows, columns = -(-len(cards) // columns), min(columns, len(cards))
    sheet = np.full((rows * (height + line + gap) + gap, columns * (width + gap) + gap, 3), 40, np.uint8)
    for index, (card, caption) in enumerate(cards):
        x, y = gap + index % columns * (width + gap), gap + index // columns * (height + line + gap)
        sheet[y : y + height, x : x + width] = cv2.resize(card, (width, height), interpolation=cv2.INTER_AREA)
        size = min(0.6, width / cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, 1, 1)[0][0])
        cv2.putText(
            sheet, caption, (x, y + height + 21), cv2.FONT_HERSHEY_SIMPLEX, size, GOLD, 1, cv2.LINE_AA
        )
    return sheet
