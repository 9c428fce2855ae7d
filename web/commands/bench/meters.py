"""Clocks for a run, and for the stages inside it."""

import itertools
import multiprocessing
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import psutil

from referee.following.umpire import Umpire
from vision.cards.face_reader import FaceReader
from vision.eyes import Eyes
from vision.networks.detector import Detector
from vision.sources.open_source import Frame
from vision.table.motion import Motion
from vision.table.registration import Registration
from vision.zones.row_reader import RowReader
from vision.zones.rows import Rows

Figures = dict[str, Any]
STAGES: dict[str, list[tuple[type, str]]] = {
    "steadying": [(Registration, "update"), (Registration, "undone")],
    "motion": [(Motion, "update")],
    "detector": [(Detector, "find_each")],
    "reading faces": [(FaceReader, "read")],
    "reading rows": [(RowReader, "read")],
    "following rows": [(Rows, "update")],
    "tracking": [(Eyes, "update")],
    "referee": [(Umpire, "observe"), (Umpire, "tick")],
}


def apart(job: Callable[..., Any], *arguments: object) -> Any:
    """In a new process, which has its own memory and CPU time."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def megabytes() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


def peak_megabytes() -> float:
    memory = psutil.Process().memory_info()
    if hasattr(memory, "peak_wset"):
        return float(memory.peak_wset / 1e6)
    try:
        # Linux's getrusage would count the parent's peak too.
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) * 1024 / 1e6 for line in status if line.startswith("VmHWM"))
    except OSError:
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


@contextmanager
def measured(figures: Figures) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    figures |= {
        "seconds": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "peak_mb": peak_megabytes(),
    }


def time_stages() -> dict[str, float]:
    """From now on each stage adds its seconds here, less those of the stages that it calls.

    Rows are read beside the other stages, so together they can have more seconds than the run.
    """
    spent: dict[str, float] = defaultdict(float)
    nested: dict[int, list[float]] = defaultdict(lambda: [0.0])

    def timed(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **named: Any) -> Any:
            inner = nested[threading.get_ident()]
            inner.append(0)
            began = time.perf_counter()
            try:
                return method(*arguments, **named)
            finally:
                seconds = time.perf_counter() - began
                spent[stage] += seconds - inner.pop()
                inner[-1] += seconds

        return run

    for stage, methods in STAGES.items():
        for owner, name in methods:
            setattr(owner, name, timed(stage, getattr(owner, name)))
    return spent


def first(seconds: float, frames: Iterable[Frame]) -> Iterator[Frame]:
    return itertools.takewhile(lambda frame: frame.t < seconds, frames)


def percentile_95(seconds: list[float]) -> Figures:
    return {"count": len(seconds), "p95_ms": float(np.percentile(seconds, 95) * 1000) if seconds else None}
