"""PyTorch has no recent builds for Intel Macs. There, a test that imports it is skipped."""

import platform
import sys

import pytest


class SkipsWhatNeedsTorch:
    """Asked last, and so only about modules that are not installed."""

    def find_spec(self, name, *_):
        if name in ("torch", "torchvision", "ultralytics"):
            pytest.skip("needs PyTorch, which has no builds for Intel Macs", allow_module_level=True)


if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
    sys.meta_path.append(SkipsWhatNeedsTorch())
