"""The files into which a camera has split one recording, as one video."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vision.sources.frames import Frame
from vision.sources.video_file import Recording


class SplitRecording:
    def __init__(self, paths: Sequence[Path]) -> None:
        """A file that is no video is refused now, and not after an hour of the others."""
        self._paths, lengths = paths, []
        for path in paths:
            with closing(Recording(path)) as part:
                lengths.append(part.seconds)
        self.seconds = sum(filter(None, lengths)) if all(lengths) else None
        self.parts: list[Recording] = []
        """Those that have been begun."""

    def frames(self) -> Iterator[Frame]:
        start = 0.0
        for path in self._paths:
            with closing(part := Recording(path)):
                self.parts.append(part)
                yield from (replace(frame, t=start + frame.t) for frame in part.frames())
            # What is cut off a part still took its time, and shows as a gap.
            start += max(part.reached, (part.seconds or 0) if part.cut_off else 0)

    def close(self) -> None:
        for part in self.parts:
            part.close()
