"""For the tests of live sources."""

import contextlib
import threading
import time

from vision.sources.open_source import open_source


def until(holds, patience=30):
    deadline = time.monotonic() + patience
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


@contextlib.contextmanager
def watching(camera):
    """Gives the source and a growing list of its frames, whose times must only ever rise."""
    source, frames = open_source(camera), []
    reader = threading.Thread(target=lambda: frames.extend(source.frames()), daemon=True)
    reader.start()
    try:
        until(lambda: frames)
        yield source, frames
    finally:
        source.close()
    reader.join(30)
    assert not reader.is_alive()
    assert [frame.t for frame in frames] == sorted({frame.t for frame in frames})


def goes_on(source, frames):
    had = len(frames)
    until(lambda: len(frames) > had + 1 and source.trouble is None)
