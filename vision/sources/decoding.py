"""The one door to FFmpeg's decoders, for files and streams."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import av
import av.logging
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vision.images.cpu import cores
from vision.images.geometry import Picture
from vision.sources.frames import Shot
from vision.sources.hdr import HLG, PQ, ordinary

BT709 = 1
MOST_STRETCH = 3
"""Of a pixel that is not square. No camera has more, so a tag that says so is wrong."""


def open_container(address: str, **settings: Any) -> InputContainer:
    # FFmpeg's own complaints are noise to a user, and can hold a stream's password.
    av.logging.set_level(None)
    if int(av.__version__.split(".")[0]) < 19:
        settings["metadata_errors"] = "replace"  # or a title that is not UTF-8 stops it
    container: InputContainer = av.open(address, "r", **settings)
    return container


class Decoder:
    def __init__(self, stream: av.VideoStream, most_threads: int) -> None:
        codec = stream.codec_context
        codec.thread_type, codec.thread_count = "AUTO", min(cores(), most_threads)
        self._stream, self._reformatter = stream, VideoReformatter()
        self.damages = 0
        """How many packets and frames have been damaged so far."""
        self.position = 0
        """The byte at which the latest packet begins."""
        stretch = float(stream.sample_aspect_ratio or 1)
        self._stretch = stretch if 1 / MOST_STRETCH <= stretch <= MOST_STRETCH else 1
        # Chrome states its colours in the file, but the decoder takes all VP8 for limited-range BT.601.
        self._stated = (
            (BT709, codec.color_range) if (codec.name, codec.colorspace) == ("vp8", BT709) else None
        )

    def shots(self, container: InputContainer) -> Iterator[tuple[int | None, int, Shot]]:
        """Each frame's timestamp, duration and upright picture. Damaged frames are passed over."""
        # AVI stores no time to show a frame, and FFmpeg's guess at it jumps back and forth.
        in_order = container.format.name == "avi"
        jpegs = self._stream.codec_context.name == "mjpeg"
        for packet in container.demux(self._stream):
            self.damages += packet.is_corrupt
            self.position = packet.pos or self.position
            if not jpegs:
                for frame in self._decode(packet):
                    yield frame.dts if in_order else frame.pts, frame.duration, partial(self._picture, frame)
            elif packet.size and not packet.is_corrupt:
                # No JPEG needs another, so those that are skipped are never decoded.
                yield packet.pts, packet.duration or 0, partial(self._jpeg, packet)

    def _decode(self, packet: "av.Packet[av.VideoStream]") -> list[av.VideoFrame]:
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError:
            self.damages += 1
            return []
        self.damages += sum(frame.is_corrupt for frame in frames)
        return frames

    def _jpeg(self, packet: "av.Packet[av.VideoStream]") -> Picture | None:
        frames = self._decode(packet)
        return self._picture(frames[0]) if frames else None

    def _picture(self, frame: av.VideoFrame) -> Picture | None:
        if self._stated:
            frame.colorspace, frame.color_range = self._stated
        # Bicubic gives the very pixels that OpenCV does, but its rounding shows once HDR is stretched.
        smoothing = "BILINEAR" if frame.color_trc in (PQ, HLG) else "BICUBIC"
        width = round(frame.width * self._stretch)
        try:
            converted = self._reformatter.reformat(
                frame, width, format="bgr24", interpolation=smoothing, threads=1
            )
        except av.FFmpegError:
            return None
        picture = ordinary(converted.to_ndarray(), frame.color_trc, frame.color_primaries)
        return _as_shown(picture, frame)


def _as_shown(picture: Picture, frame: av.VideoFrame) -> Picture:
    """The display matrix can mirror as well as turn, which its angle alone does not tell."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return np.ascontiguousarray(picture)
    # A pixel at (x, y) is shown at (a x + c y, b x + d y).
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
    if abs(b) > abs(a):
        picture, a, d = cv2.transpose(picture), c, b
    if a < 0 or d < 0:
        return cv2.flip(picture, 0 if a >= 0 else 1 if d >= 0 else -1)
    return np.ascontiguousarray(picture)


def video_of(container: InputContainer) -> av.VideoStream | None:
    """The first video that can be decoded and is not a cover picture."""
    cover = av.stream.Disposition.attached_pic
    return next(
        (it for it in container.streams.video if it.codec_context and cover not in it.disposition), None
    )
