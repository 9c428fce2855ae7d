"""Cuts every card out of photos of a deck, and groups the copies of each face."""

import numpy as np

from vision.cards import detail
from vision.cards.face_reader import FaceReader
from vision.cards.photo_reader import study_photo, surroundings
from vision.decks.reference_pictures import CutOut, cut_at, find_lone_card, is_scan
from vision.images.geometry import Picture, Points, card_length, straighten
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader

SAME_FACE = 1.5
"""Log odds. Two groups of one face do no harm, and one group of two faces loses a card: so it errs high."""
MOST_CLASH = 0.09
"""Between two copies. The matcher overlooks a small index or a hatching, and these clash more."""
COMPARED_AT = (112, 156)


def cut_out_spread(picture: Picture, detector: Detector) -> tuple[list[CutOut], int]:
    """The whole cards in reading order, and how many others are covered or cut off."""
    studies = [] if is_scan(picture) else study_photo(detector, None, picture)[1]
    if studies:
        # The cards of one deck are of one size, unlike the things around them.
        usual = np.median(
            [card_length(it.card.corners) for it in studies if it.card.score > 0.9 * studies[0].card.score]
        )
        studies = [it for it in studies if 0.6 < card_length(it.card.corners) / usual < 1.6]
    if len(studies) < 2:
        lone = find_lone_card(picture, detector)
        return ([lone], 0) if lone and lone.whole else ([], int(lone is not None))
    cuts = []
    for quad in _reading_order([it.card.corners for it in studies if it.on_top]):
        near, origin, scale = surroundings(picture, quad)
        cuts.append(cut_at(near, (quad - origin) * scale))
    whole = [cut for cut in cuts if cut.whole]
    return whole, len(studies) - len(whole)


def _reading_order(quads: list[Points]) -> list[Points]:
    """Row by row. A row is followed from card to card, as a photo is seldom level."""
    rows: list[list[Points]] = []
    for quad in sorted(quads, key=lambda quad: quad[:, 0].mean()):
        gaps = [abs(row[-1][:, 1].mean() - quad[:, 1].mean()) for row in rows]
        if gaps and min(gaps) < 0.5 * np.ptp(quad[:, 1]):
            rows[int(np.argmin(gaps))].append(quad)
        else:
            rows.append([quad])
    return [quad for row in sorted(rows, key=lambda row: row[0][:, 1].mean()) for quad in row]


def group_faces(
    cards: list[Picture], matcher: Matcher, numbers: NumberReader | None = None
) -> list[list[int]]:
    """The indices of the copies of each face, in order of first appearance."""
    reader = FaceReader([(str(index), card) for index, card in enumerate(cards)], matcher)
    odds, clashes = np.full((2, len(cards), len(cards)), np.nan)
    read = [numbers.read(card) if numbers else None for card in cards]
    for index, card in enumerate(cards):
        for match in reader.matches(card):
            other = int(match.name)
            odds[index, other] = match.odds
            if None not in (read[index], read[other]):
                # Two clear numbers settle it, where a finger or a bent corner would pass for other print.
                clashes[index, other] = 0 if read[index] == read[other] else np.inf
            elif other != index and match.odds > SAME_FACE and np.isnan(clashes[index, other]):
                clashes[index, other] = clashes[other, index] = detail.clash(
                    straighten(card, match.fit.corners, COMPARED_AT),
                    reader.deck.way(match.fit.look, COMPARED_AT),
                )
    # A card is matched only with those most like it, so a pair may be known one way round.
    odds, clashes = np.fmin(odds, odds.T), np.fmin(clashes, clashes.T)
    groups = [[index] for index in range(len(cards))]
    for a, b in sorted(np.argwhere(np.triu(odds > SAME_FACE, 1)).tolist(), key=lambda pair: clashes[*pair]):
        first, second = (next(group for group in groups if index in group) for index in (a, b))
        between = np.ix_(first, second)
        # One blurred card that looks like two faces must not join them.
        if (
            first is not second
            and np.nanmean(odds[between]) > SAME_FACE
            and np.nanmean(clashes[between]) < MOST_CLASH
        ):
            first += second
            groups.remove(second)
    return sorted(sorted(group) for group in groups)
