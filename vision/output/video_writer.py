"""Writes H.264, which every browser plays."""

import io
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import numpy as np

from vision.images.geometry import Picture

TICKS = 1000


class VideoWriter:
    def __init__(
        self,
        file: Path | BinaryIO,
        size: tuple[int, int],
        quality: int,
        endless: bool = False,
        small: bool = False,
    ) -> None:
        """`quality` is x264's rate factor. An `endless` file is readable wherever it is cut off.

        A `small` one takes much longer to write.
        """
        options = {"movflags": "frag_every_frame+empty_moov", "flush_packets": "1"} if endless else {}
        self._file = av.open(str(file.resolve()) if isinstance(file, Path) else file, "w", "mp4", options)
        settings = {"preset": "ultrafast", "tune": "zerolatency", "crf": str(quality), "g": "20"}
        settings = {"preset": "medium", "crf": str(quality)} if small else settings
        self._stream = self._file.add_stream("libx264", 10, settings)
        self._size = size[0] // 2 * 2, size[1] // 2 * 2
        self._stream.codec_context.width, self._stream.codec_context.height = self._size
        self._stream.codec_context.thread_count = 1
        self._stream.time_base = self._stream.codec_context.time_base = Fraction(1, TICKS)
        self._last = -1

    def write(self, t: float, picture: Picture) -> None:
        if picture.shape[1::-1] != self._size:
            picture = cv2.resize(picture, self._size)
        planes: Picture = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
        frame.pts = self._last = max(round(t * TICKS), self._last + 1)
        self._file.mux(self._stream.encode(frame))

    def close(self) -> None:
        try:
            self._file.mux(self._stream.encode(None))
        finally:
            self._file.close()


def silent_video() -> bytes:
    """Two dark seconds with a sound track: a browser keeps the screen on while it plays such a video."""
    data = io.BytesIO()
    with av.open(data, "w", "mp4") as file:
        pictures, sound = file.add_stream("libx264", 2), file.add_stream("aac", 8000, layout="mono")
        pictures.codec_context.width = pictures.codec_context.height = 32
        for _ in range(4):
            file.mux(pictures.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), "rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        file.mux([*sound.encode(silence), *pictures.encode(None), *sound.encode(None)])
    return data.getvalue()
