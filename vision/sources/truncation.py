"""Tells a cut-off video from a whole one, which FFmpeg does not: it just stops.

MP4, AVI and WebM files are rows of parts, each of which begins with its own length.
"""

import os
import struct
from pathlib import Path
from typing import BinaryIO

EBML, SEGMENT, CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"


def is_cut_off(path: Path) -> bool:
    with path.open("rb") as file:
        head, size = file.read(12), file.seek(0, os.SEEK_END)
        if head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide"):
            return _mp4_is_cut_off(file, size)
        if head[:4] == b"RIFF" and head[8:] == b"AVI ":
            return _avi_is_cut_off(file, size)
        return head[:4] == EBML and _webm_is_cut_off(file, size)


def _peek(file: BinaryIO, at: int) -> bytes:
    file.seek(at)
    return file.read(16).ljust(16, b"\0")


def _mp4_is_cut_off(file: BinaryIO, size: int) -> bool:
    at, indexed = 0, False
    while at < size:
        length, kind, long_length = struct.unpack(">I4sQ", _peek(file, at))
        at += max(8, long_length if length == 1 else length or size - at)
        indexed |= kind in (b"moov", b"meta")
        # Some phones append notes of their own, which are no parts.
        if at > size and kind in (b"moov", b"moof", b"mdat"):
            return True
    return not indexed


def _avi_is_cut_off(file: BinaryIO, size: int) -> bool:
    at = 0
    while (head := _peek(file, at)).startswith(b"RIFF"):
        length = int.from_bytes(head[4:8], "little")
        if not 0 < length <= size - at - 8:
            return True
        at += 8 + length + length % 2
    return False


def _webm_is_cut_off(file: BinaryIO, size: int) -> bool:
    at = 0
    while at < size:
        head = _peek(file, at)
        # A name and a length each tell their own width by their leading zeros.
        name = 9 - head[0].bit_length()
        width = 9 - head[name].bit_length()
        if name > 4 or width > 8:
            return True
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(head[name : name + width]) & unknown
        if head[:name] == SEGMENT and length != unknown:
            return at + name + width + length > size
        # A browser cannot know the length of what it is still recording, so the parts within are counted.
        at += name + width + (0 if length == unknown and head[:name] in (SEGMENT, CLUSTER) else length)
    return at > size
