"""What the features are timed on, made from the clip and the shipped decks."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import av
import cv2

from models import DECKS
from vision.images.pixels import jpeg, read_picture
from vision.sources.decoding import open_container
from vision.sources.open_source import Recording
from web.commands.bench.offline import Clip

CARD, MARGIN, WOOD = (630, 880), 500, (90, 130, 175)
"""Pixels, as a phone gives of one card, and what it lies on."""


@dataclass(frozen=True)
class Samples:
    folder: Path
    """Also for what a feature writes."""
    video: Path
    table: Path
    tables: list[Path]
    """Photos of a game."""
    cards: list[Path]
    """Photos of one card each."""


def make_samples(folder: Path, clip: Clip, seconds: float, photos: int) -> Samples:
    video = folder / "video.mkv"
    with open_container(str(clip.video)) as whole, av.open(video, "w") as cut:
        stream = cut.add_stream_from_template(filmed := whole.streams.video[0])
        for packet in whole.demux(filmed):
            if (
                packet.dts is not None
                and (packet.dts - (filmed.start_time or 0)) * packet.time_base < seconds
            ):
                packet.stream = stream
                cut.mux(packet)
    tables, cards = ([folder / f"{kind}-{it}.jpg" for it in range(photos)] for kind in ("table", "card"))
    frames = itertools.islice(Recording(video).frames(), photos)
    for path, photo in zip(tables, itertools.cycle(jpeg(it.picture) for it in frames)):
        path.write_bytes(photo)
    for path, face in zip(cards, itertools.cycle(sorted(DECKS.glob("*/*/*.png")))):
        card = cv2.resize(read_picture(face), CARD)
        lying = cv2.copyMakeBorder(card, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_CONSTANT, value=WOOD)
        path.write_bytes(jpeg(lying))
    return Samples(folder, video, clip.table, tables, cards)
