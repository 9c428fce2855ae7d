"""The one door to ultralytics, which has to be told to stay offline before it is imported."""

import os
from pathlib import Path
from typing import Any

import cv2

from referee.errors import InputError


def import_ultralytics() -> Any:
    os.environ["YOLO_OFFLINE"] = "true"
    os.environ["YOLO_AUTOINSTALL"] = "false"
    os.environ["YOLO_VERBOSE"] = "false"
    os.environ.setdefault("OMP_NUM_THREADS", str(min(os.cpu_count() or 1, 8)))
    threads = cv2.getNumThreads()
    try:
        import ultralytics.cfg
        import ultralytics.nn.tasks
    except ImportError as error:
        raise InputError(
            f"Training and .pt weights need PyTorch ({error}). Install it with: python run.py setup"
        ) from None
    cv2.setNumThreads(threads)
    return ultralytics


def load_checkpoint(path: Path) -> Any:
    """The network in an ultralytics `.pt` file. Such a file is a pickle: never load a stranger's."""
    return import_ultralytics().YOLO(path).model.float().eval()
