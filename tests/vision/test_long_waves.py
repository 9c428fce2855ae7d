import cv2
import numpy as np
import pytest

from vision.images.long_waves import LongWaves


@pytest.mark.parametrize("seed", range(3))
def test_a_soft_patch_is_matched_as_by_a_whole_fourier_transform(seed):
    rng, shape = np.random.default_rng(seed), (60, 75)
    picture = cv2.GaussianBlur(rng.normal(size=shape).astype(np.float32), (0, 0), 1.5)
    top, left = rng.integers(0, 25, 2)
    patch, waves = picture[top : top + 30, left : left + 20], LongWaves(shape, (30, 55))
    scores = waves.back(waves.of(picture) * waves.of(patch).conj())
    exact = np.fft.irfft2(np.fft.rfft2(picture) * np.fft.rfft2(patch, shape).conj(), shape)[:30, :55]
    assert np.abs(scores - exact).max() < 0.02 * exact.max()
    assert np.unravel_index(scores.argmax(), scores.shape) == (top, left)
