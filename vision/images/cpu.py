"""The one door to onnxruntime."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from referee.errors import InputError

VISUAL_CPP = (
    "Windows needs Microsoft's Visual C++ runtime for it. Get it at aka.ms/vcredist, "
    "or run: winget install Microsoft.VCRedist.2015+.x64"
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


Job = TypeVar("Job")
Done = TypeVar("Done")


def side_by_side(work: Callable[[Job], Done], jobs: Sequence[Job]) -> list[Done]:
    """On two cores. It pays for work that lets go of Python's lock, as OpenCV and onnxruntime do."""
    if min(len(jobs), cores()) < 2:
        return [work(it) for it in jobs]
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, jobs))


def open_session(weights: Path, most_threads: int, small: bool = False) -> Any:
    """A session for `small` pictures keeps the memory of the largest, which saves a tenth of its time."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        cure = VISUAL_CPP if sys.platform == "win32" else "Install Mothguard again."
        raise InputError(f"onnxruntime cannot start ({error}). {cure}") from None

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(cores(), most_threads)
    options.log_severity_level = 3
    # Spinning threads would take the core that decodes the video.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for each size of picture
    options.enable_cpu_mem_arena = small
    return onnxruntime.InferenceSession(weights.read_bytes(), options, providers=["CPUExecutionProvider"])
