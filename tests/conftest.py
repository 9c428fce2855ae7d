import os
from importlib.util import find_spec
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"

# The tests of the rules, in tests/referee, run without these packages.
NEEDS = {"tests.support.fixtures": "cv2", "tests.support.browser": "playwright"}
pytest_plugins = [plugin for plugin, package in NEEDS.items() if find_spec(package)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A test marked `alone` waits for the other workers, and holds them up meanwhile."""
    if not os.environ.get("PYTEST_XDIST_WORKER"):
        return (yield)
    import fcntl

    folder = Path(item.config.option.basetemp).parent
    with open(folder / "turnstile", "w") as turnstile, open(folder / "room", "w") as room:
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        fcntl.flock(room, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH)
        fcntl.flock(turnstile, fcntl.LOCK_UN)
        try:
            return (yield)
        finally:
            fcntl.flock(room, fcntl.LOCK_UN)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the photos and clips in ../shared/data")
    return SHARED
