"""Writes a trained network as an ultralytics checkpoint and as its ONNX export."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch

from vision.networks.ultralytics_loader import import_ultralytics


def export(model: Any, folder: Path) -> Path:
    """Writes `detector.pt` and `detector.onnx` into `folder`, and returns the second."""
    checkpoint = folder / "detector.pt"
    half = deepcopy(model).to(memory_format=torch.contiguous_format).half()
    half.args = {"task": "pose", "imgsz": 640}
    vars(half).pop("pt_path", None)  # where the weights that it started from were
    torch.save({"model": half, "train_args": half.args}, checkpoint)
    exported = (
        import_ultralytics().YOLO(checkpoint).export(format="onnx", dynamic=True, simplify=False, opset=17)
    )
    graph = onnx.load(exported)
    # The description holds a path of the machine that trained it.
    for entry in [entry for entry in graph.metadata_props if entry.key == "description"]:
        graph.metadata_props.remove(entry)
    onnx.save(graph, exported)
    return Path(exported)
