"""Rounds a convolution's weights so that their errors cancel (GPTQ: Frantar and others, 2022)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.images.geometry import Points

PATCHES = 400
"""From each picture."""
DAMPING = 0.003


def patches(inputs: Points, size: int) -> Points:
    """Some of the windows that a filter of `size` sees in one picture's layer, a row each."""
    padded = np.pad(inputs[0], [(0, 0), *[(size // 2, size // 2)] * 2])
    windows = sliding_window_view(padded, (size, size), axis=(1, 2))
    y, x = np.random.default_rng(0).integers(windows.shape[1:3], size=(PATCHES, 2)).T
    return np.asarray(windows[:, y, x].swapaxes(0, 1).reshape(PATCHES, -1))


def rounded(weights: Points, moments: Points, most: int) -> Points:
    """`weights` are in steps, and `moments` are the summed products of their inputs.

    Each input's weights are rounded in turn, and those still to come make up for the error.
    """
    order = np.argsort(-moments.diagonal())
    left, moments = weights.reshape(len(weights), -1).T[order].astype(float), moments[np.ix_(order, order)]
    damped = moments + DAMPING * moments.diagonal().mean() * np.eye(len(order))
    shares = np.linalg.cholesky(np.linalg.inv(damped))
    errors = np.zeros_like(left)
    for index, share in enumerate(shares):
        wanted = left[index] - share[:index] @ errors[:index]
        left[index] = np.rint(wanted).clip(-most, most)
        errors[index] = (wanted - left[index]) / share[index]
    return np.asarray(left[np.argsort(order)].T.reshape(weights.shape), np.int8)
