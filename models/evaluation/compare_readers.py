"""Compares four ways to read a face, on the same detected cards of a folder of real photos."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch

from models import MATCHER, WEIGHTS
from models.training import network
from referee.deck import read_deck
from vision.cards.alignment import SIZE, Aligner
from vision.cards.face_reader import FaceReader
from vision.cards.looks import Looks
from vision.cards.photo_reader import study_photo
from vision.decks.reference_pictures import cut_at, cut_out_looks
from vision.images.geometry import Picture, Points, box_area
from vision.images.pixels import read_picture
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher

Scorer = Callable[[Picture], Points]
"""From a straightened card to its score against each look."""


def embedding(looks: list[Picture]) -> Scorer:
    """The cosine between ImageNet ResNet-18 features, pooled over a grid."""
    trunk = network.build().model[: network.PRETRAINED].eval()

    def embed(card: Picture) -> Points:
        blob = cv2.dnn.blobFromImage(
            cv2.resize(card, (160, 224), interpolation=cv2.INTER_AREA), 1 / 255, swapRB=True
        )
        with torch.inference_mode():
            return np.asarray(torch.nn.functional.avg_pool2d(trunk(torch.from_numpy(blob)), 2)).ravel()

    known = np.array([embed(np.rot90(look, turn).copy()) for look in looks for turn in (0, 2)])
    usual = known.mean(axis=0)
    known = (known - usual) / np.linalg.norm(known - usual, axis=1, keepdims=True)

    def score(card: Picture) -> Points:
        seen = embed(card) - usual
        return np.asarray((known @ seen).reshape(-1, 2).max(axis=1) / np.linalg.norm(seen))

    return score


def local_features(looks: list[Picture]) -> Scorer:
    """The number of SIFT matches that agree on one homography."""
    sift, pairing = cv2.SIFT.create(), cv2.BFMatcher()

    def features(card: Picture) -> tuple[Points, Points]:
        points, descriptors = sift.detectAndCompute(card, None)
        return np.array([point.pt for point in points]), descriptors

    known = [features(look) for look in looks]

    def score(card: Picture) -> Points:
        (places, descriptors), counts = features(card), []
        for their_places, theirs in known:
            nearest = pairing.knnMatch(descriptors, theirs, 2)
            kept = [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < 0.85 * b.distance]
            ours, matched = np.array(kept, int).reshape(-1, 2).T
            agree = (
                cv2.findHomography(places[ours], their_places[matched], cv2.RANSAC, 5)[1]
                if len(kept) > 4
                else 0
            )
            counts.append(np.sum(0 if agree is None else agree))
        return np.array(counts)

    return score


def aligned(looks: list[Picture]) -> Scorer:
    """The correlation of the shapes, once aligned."""
    ways = Looks.of(("", look) for look in looks).ways()
    aligner = Aligner([cv2.resize(way, SIZE, interpolation=cv2.INTER_AREA) for way in ways])

    def score(card: Picture) -> Points:
        scores = np.zeros(2 * len(looks))
        for fit in aligner.fit_cut_out(card):
            scores[fit.look] = fit.likeness
        return np.asarray(scores.reshape(-1, 2).max(axis=1))

    return score


def cascade(looks: list[Picture]) -> Scorer:
    """The shipped reader: alignment, and then the matcher's odds."""
    reader = FaceReader([(str(index), look) for index, look in enumerate(looks)], Matcher(MATCHER))

    def score(card: Picture) -> Points:
        odds = {int(it.name): it.odds for it in reader.resemblances(card)}
        return np.array([odds.get(index, -99) for index in range(len(looks))])

    return score


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.evaluation.compare_readers", description=__doc__)
    parser.add_argument("folder", type=Path, help="with deck/, photos/NAME/ and strangers/")
    folder, detector = parser.parse_args().folder, Detector(WEIGHTS)
    names, looks = zip(*cut_out_looks(read_deck(folder / "deck"), detector), strict=True)
    cards, truth = [], []
    for path in sorted([*folder.glob("photos/*/*"), *folder.glob("strangers/*")]):
        picture = read_picture(path)
        if found := study_photo(detector, None, picture)[0].cards:
            cards.append(cut_at(picture, max(found, key=lambda card: box_area(card.box)).corners).card)
            truth.append(path.parent.name)
    own = np.isin(truth, names)
    print(f"{own.sum()} cards of the deck and {(~own).sum()} strangers were found")
    for way in (embedding, local_features, aligned, cascade):
        scores = np.array([*map(way(list(looks)), cards)])
        right, best = np.array(names)[scores.argmax(axis=1)] == truth, scores.max(axis=1)
        sure = best > np.quantile(best[~own], 0.9, method="higher")
        print(
            f"{way.__name__}: best guess right {right[own].mean():.1%}; with 9 in 10 strangers refused, "
            f"{(right & sure)[own].mean():.1%} right and {(~right & sure)[own].mean():.1%} wrong"
        )


if __name__ == "__main__":
    main()
