"""Writes the quick detector: the export in 8 bits."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

import cv2
import onnx
import onnxruntime
from onnx import numpy_helper
from onnxruntime import quantization

from models.lab.training.rounding import patches, rounded
from models.lab.training.streamline import streamline
from vision.images.geometry import Picture, Points
from vision.networks.detector import quick_weights

EXACT = re.compile(r"/model\.18/(?!cv\d\.\d/cv\d\.\d\.[01]/)")
"""The head's last layers, whose outputs are places in pixels."""
MOST = 64
"""Seven bits a weight, or the sums overflow on a CPU without VNNI."""
SCENES = 64


class _Samples:
    def __init__(self, blobs: list[Picture]) -> None:
        self._blobs = iter(blobs)

    def get_next(self) -> dict[str, Picture] | None:
        return next(({"images": blob} for blob in self._blobs), None)


def quantise(weights: Path, pictures: Iterable[Picture]) -> Path:
    """`pictures` show what values each layer gets."""
    model, quick = onnx.load(weights), quick_weights(weights)
    blobs = [cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True) for picture in pictures]
    kinds = ("Conv", "Add", "Relu", "MaxPool", "Concat", "Resize", "Split")
    layers = [node for node in model.graph.node if not EXACT.match(node.name) and node.op_type in kinds]
    logging.getLogger().setLevel(logging.ERROR)
    quantization.quantize_static(
        weights,
        quick,
        _Samples(blobs),
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_quantize=[node.name for node in layers],
    )
    # Rounding each weight to its nearest step, as that did, puts the scores twice as far off.
    exact = {it.name: numpy_helper.to_array(it) for it in model.graph.initializer}
    made = onnx.load(quick)
    stored = {it.name: it for it in made.graph.initializer}
    inputs = {node.input[1]: node.input[0] for node in layers if node.op_type == "Conv"}
    for name, moments in _moments(model, inputs, blobs).items():
        step = numpy_helper.to_array(stored[f"{name}_scale"])[:, None, None, None]
        stored[f"{name}_quantized"].raw_data = rounded(exact[name] / step, moments, MOST).tobytes()
    streamline(made.graph)
    onnx.save(made, quick)
    return quick


def _moments(model: onnx.ModelProto, inputs: dict[str, str], blobs: list[Picture]) -> dict[str, Points]:
    """For each filter, the summed products of what it sees. `inputs` names the layer that it is run on."""
    tapped = sorted(set(inputs.values()))
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, tapped))
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    sizes = {it.name: it.dims[2] for it in model.graph.initializer if it.name in inputs}
    moments: dict[str, Points] = {}
    for blob in blobs:
        values = dict(zip(tapped, session.run(tapped, {"images": blob}), strict=True))
        for name, layer in inputs.items():
            seen = patches(values[layer], sizes[name])
            moments[name] = moments.get(name, 0) + (seen.T @ seen).astype(float)
    return moments
