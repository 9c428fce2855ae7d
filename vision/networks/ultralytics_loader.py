"""The one door to ultralytics, which has to be told to stay offline before it is imported."""

import os
from pathlib import Path
from typing import Any

import cv2
from PIL import Image

from referee.errors import InputError


def import_ultralytics() -> Any:
    os.environ["YOLO_OFFLINE"] = "true"
    os.environ["YOLO_AUTOINSTALL"] = "false"
    os.environ["YOLO_VERBOSE"] = "false"
    os.environ.setdefault("OMP_NUM_THREADS", str(min(os.cpu_count() or 1, 8)))
    # Its import also changes these two for the whole process.
    threads, open_picture = cv2.getNumThreads(), Image.open
    try:
        import ultralytics.cfg
        import ultralytics.nn.tasks
        import ultralytics.utils.downloads
    except ImportError as error:
        raise InputError(
            f"Training and .pt weights need PyTorch ({error}). Install it with: python run.py setup"
        ) from None
    cv2.setNumThreads(threads)
    Image.open = open_picture
    ultralytics.utils.downloads.attempt_download_asset = _local_file
    return ultralytics


def _local_file(file: str | Path, **_: object) -> str:
    """Its own drops each apostrophe from a path, and asks GitHub for what it then misses, offline or not."""
    return str(Path(file).resolve(strict=True))


def select_device(device: str) -> Any:
    ultralytics = import_ultralytics()
    try:
        return ultralytics.utils.torch_utils.select_device(device, verbose=False)
    except (ValueError, RuntimeError):
        raise InputError(
            f"PyTorch finds no device {device!r}. Try 0 for a GPU, mps on a Mac, or cpu."
        ) from None


def load_checkpoint(path: Path, device: str) -> tuple[Any, Any]:
    """The network in an ultralytics `.pt` file, and its device. It is a pickle: never load a stranger's."""
    place = select_device(device)
    return import_ultralytics().YOLO(path).model.float().eval().to(place), place
