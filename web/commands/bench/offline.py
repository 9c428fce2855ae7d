"""Going through a clip as fast as can be: our review, and the two baselines."""

import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

from vision.images.cpu import cores
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.networks.ultralytics_loader import import_ultralytics
from vision.sources.open_source import Recording
from web.commands.bench.meters import Figures, first, measured, time_stages
from web.review.run import review
from web.storage.table_file import read_table


@dataclass(frozen=True)
class Clip:
    video: Path
    table: Path
    seconds: float
    weights: Path
    device: str | None


def _every_frame(clip: Clip) -> Iterator[Picture]:
    """As a user would decode it."""
    cv2.setNumThreads(cores())
    capture = cv2.VideoCapture(str(clip.video))
    while (picture := capture.read()[1]) is not None and capture.get(
        cv2.CAP_PROP_POS_MSEC
    ) < clip.seconds * 1000:
        yield picture


def decoding(clip: Clip) -> Figures:
    figures: Figures = {}
    with measured(figures):
        figures["frames"] = sum(1 for _ in _every_frame(clip))
    return figures


def ultralytics(clip: Clip) -> Figures:
    library = import_ultralytics()
    _do_without_torchvision()
    figures: Figures = {}
    model = library.YOLO(clip.weights.with_suffix(".pt"))
    model.predict(next(_every_frame(clip)), imgsz=640, device=clip.device or "cpu", verbose=False)
    # ultralytics leaves one core unused, which would flatter us.
    sys.modules["torch"].set_num_threads(cores())
    with measured(figures):
        for picture in _every_frame(clip):
            model.predict(picture, imgsz=640, device=clip.device or "cpu", verbose=False)
    return figures


def _do_without_torchvision() -> None:
    """It fails beside torch's CPU build. `predict` wants one function, which ultralytics has too."""
    try:
        import torchvision  # noqa: F401
    except (ImportError, RuntimeError):
        from ultralytics.utils.nms import TorchNMS

        stand_in = sys.modules["torchvision"] = types.ModuleType("torchvision")
        vars(stand_in)["ops"] = types.SimpleNamespace(nms=TorchNMS.nms)


def ours(clip: Clip) -> Figures:
    """Like the baseline, it is timed from its first frame: loading the model and the deck stands apart."""
    figures: Figures = {}
    loading: Figures = {}
    table, stages = read_table(clip.table), time_stages()
    with measured(loading):
        events = review(
            first(clip.seconds, Recording(clip.video).frames()), table, Detector(clip.weights, clip.device)
        )
    stages.clear()
    with measured(figures):
        figures["events"] = sum(1 for _ in events)
    return figures | {"loading": loading["seconds"], "stages": dict(stages)}
