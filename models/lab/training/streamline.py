"""Rewrites two slow steps of the 8-bit detector. Its answers stay the same."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

STEM = [3, 7, 7]
"""The shape of a ResNet's first filters. A stock YOLO has none."""


def streamline(graph: onnx.GraphProto) -> None:
    if any(list(it.dims[1:]) == STEM for it in graph.initializer):
        _fold_pixels(graph)
    _average_without_softmax(graph)


def _fold_pixels(graph: onnx.GraphProto) -> None:
    """onnxruntime is slow on three channels, so the first layer takes 2 by 2 pixels as one of twelve."""
    [filters] = [it for it in graph.initializer if list(it.dims[1:]) == STEM]
    even = np.pad(numpy_helper.to_array(filters), ((0, 0), (0, 0), (1, 0), (1, 0)))
    folded = even.reshape(-1, 3, 4, 2, 4, 2).transpose(0, 3, 5, 1, 2, 4).reshape(-1, 12, 4, 4)
    filters.CopyFrom(numpy_helper.from_array(folded, filters.name))
    layer = next(it for it in graph.node if it.op_type == "Conv")
    del layer.attribute[:], graph.value_info[:]
    layer.attribute.append(helper.make_attribute("pads", [2, 2, 1, 1]))
    index, first = next(it for it in enumerate(graph.node) if it[1].op_type == "BatchNormalization")
    picture, first.output[0] = first.output[0], "unfolded"
    graph.node.insert(index + 1, helper.make_node("SpaceToDepth", ["unfolded"], [picture], blocksize=2))


def _average_without_softmax(graph: onnx.GraphProto) -> None:
    """A box's side is a weighted mean of 16 guesses. One filter sums both parts of that fraction."""
    index, softmax = next(it for it in enumerate(graph.node) if it[1].name.endswith("/dfl/Softmax"))
    [mean] = [it for it in graph.node if softmax.output[0] in it.input]
    steps = [
        helper.make_node("ReduceMax", [softmax.input[0]], ["likeliest"], axes=[1]),
        helper.make_node("Sub", [softmax.input[0], "likeliest"], ["log_odds"]),
        helper.make_node("Exp", ["log_odds"], ["odds"]),
        helper.make_node("Conv", ["odds", "both_sums"], ["sums"]),
        helper.make_node("Split", ["sums"], ["weighted", "total"], axis=1),
        helper.make_node("Div", ["weighted", "total"], [mean.output[0]]),
    ]
    [guesses] = [it for it in graph.initializer if it.name == mean.input[1]]
    places = numpy_helper.to_array(guesses)
    guesses.CopyFrom(numpy_helper.from_array(np.concatenate([places, np.ones_like(places)]), "both_sums"))
    graph.node.remove(mean)
    graph.node.remove(softmax)
    for step in reversed(steps):
        graph.node.insert(index, step)
