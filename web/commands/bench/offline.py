"""Going through a clip as fast as can be: our review, and the two baselines."""

import sys
import time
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
from web.commands.bench.meters import Figures, first, measured, peak_megabytes, time_stages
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
    """What anyone would write first: `track` on every frame. Random weights cost what trained ones do."""
    figures: Figures = {}
    with measured(figures):
        library = import_ultralytics()
        _do_without_torchvision()
        torch = sys.modules["torch"]
        torch.set_flush_denormal(True)  # random weights fade to numbers so small that they are slow
        model = library.YOLO("yolo11n.yaml")
        for picture in _every_frame(clip):
            model.track(picture, imgsz=640, device=clip.device or "cpu", persist=True, verbose=False)
            # ultralytics leaves one core unused, which would flatter us.
            torch.set_num_threads(cores())
    return figures


def _do_without_torchvision() -> None:
    """It fails beside torch's CPU build. `track` wants one function, which ultralytics has too."""
    try:
        import torchvision  # noqa: F401
    except (ImportError, RuntimeError):
        from ultralytics.utils.nms import TorchNMS

        stand_in = sys.modules["torchvision"] = types.ModuleType("torchvision")
        vars(stand_in)["ops"] = types.SimpleNamespace(nms=TorchNMS.nms)


def ours(clip: Clip) -> Figures:
    """From the start of its process, so with Python's own start, the imports, the model and the deck."""
    # Until now one thread has run. The system's own start time can be a second off.
    began = time.perf_counter() - time.process_time()
    table, stages = read_table(clip.table), time_stages()
    frames = first(clip.seconds, Recording(clip.video).frames())
    starting: list[float] = []

    def note_first_look(*_: object) -> None:
        if not starting:
            starting.append(time.perf_counter() - began)
            stages.clear()

    count = sum(
        1 for _ in review(frames, table, Detector(clip.weights, clip.device), on_look=note_first_look)
    )
    figures = {
        "seconds": time.perf_counter() - began,
        "cpu": time.process_time(),
        "peak_mb": peak_megabytes(),
    }
    return figures | {"events": count, "starting": starting[0], "stages": dict(stages)}
