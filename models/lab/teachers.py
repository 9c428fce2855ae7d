"""Installs MediaPipe beside Mothguard, and runs a labelling module with it.

It needs an old numpy and Python 3.12 at most, so it has an environment of its own.

    python -m models.lab.teachers                      installs it
    python -m models.lab.teachers label_people DIR     and runs that module of models.lab.datasets
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
HOME = ROOT / "runs" / "teachers"
PYTHON, READY = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), HOME / "ready"
MEDIAPIPE = "mediapipe==0.10.21"
ITS_NEEDS = (
    "numpy<2",
    "protobuf<5",
    "opencv-python-headless<4.11",
    "absl-py",
    "attrs",
    "flatbuffers",
    "matplotlib",
)
OUR_NEEDS = ("onnxruntime", "pillow-heif", "tomli-w", "charset-normalizer")


def install() -> None:
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--clear", "--python", ">=3.11,<3.13", HOME], check=True)
    pip = [*uv, "pip", "install", "--python", str(PYTHON)]
    # With all that it asks for, it would bring JAX.
    subprocess.run([*pip, "--no-deps", MEDIAPIPE], check=True)
    subprocess.run([*pip, *ITS_NEEDS, *OUR_NEEDS], check=True)
    READY.touch()


def run(module: str, *arguments: str | Path) -> None:
    environment = os.environ | {"PYTHONPATH": str(ROOT), "GLOG_minloglevel": "2"}
    subprocess.run([PYTHON, "-m", f"models.lab.datasets.{module}", *arguments], check=True, env=environment)


if __name__ == "__main__":
    if not READY.exists():
        install()
    if sys.argv[1:]:
        run(*sys.argv[1:])
