"""Writes the quick detector: the export with its trunk in 8 bits, which takes half the time."""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import onnx
from onnxruntime import quantization

from models import WEIGHTS
from models.datasets.detector_scenes import compose
from models.datasets.real_photos import read_photos
from models.datasets.scene_parts import gather_props
from vision.images.geometry import Picture
from vision.networks.detector import quick_weights

TRUNK = ("/model.0/", "/model.1/", "/model.2/")
"""The layers after these have SiLU, which costs in 8 bits what their convolutions gain."""
SCENES = 64


class _Samples:
    def __init__(self, pictures: Iterable[Picture]) -> None:
        self._pictures = iter(pictures)

    def get_next(self) -> dict[str, Picture] | None:
        return next(
            ({"images": cv2.dnn.blobFromImage(it, 1 / 255, swapRB=True)} for it in self._pictures), None
        )


def quantise(weights: Path, pictures: Iterable[Picture]) -> Path:
    """`pictures` show the range of each layer's values."""
    kinds = ("Conv", "Add", "Relu", "MaxPool")
    nodes = [
        it.name for it in onnx.load(weights).graph.node if it.name.startswith(TRUNK) and it.op_type in kinds
    ]
    logging.getLogger().setLevel(logging.ERROR)
    quantization.quantize_static(
        weights,
        quick_weights(weights),
        _Samples(pictures),
        per_channel=True,
        reduce_range=True,  # seven bits a weight, or the sums overflow on a CPU without VNNI
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_quantize=nodes,
    )
    return quick_weights(weights)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training.quantise", description=__doc__)
    parser.add_argument("photos", type=Path, help="the training photos")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    props = gather_props(read_photos(options.photos, held_out=False), 0)
    print(
        quantise(
            options.weights, (compose(np.random.default_rng(seed), props).picture for seed in range(SCENES))
        )
    )


if __name__ == "__main__":
    main()
