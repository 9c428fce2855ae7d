"""Tells a cut-off or holed video from a whole one, which FFmpeg does not: it just stops, or skips ahead.

MP4, AVI and WebM files are rows of parts, each of which begins with its own length.
"""

import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

EBML, SEGMENT, CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
WEBM_NAMES = {EBML, SEGMENT, CLUSTER} | {
    bytes.fromhex(name)
    for names in (
        "114d9b74 1549a966 1654ae6b 1c53bb6b 1254c367 1043a770 1941a469",
        "a0 a3 a7 ab af bf e7 ec 5854",
    )
    for name in names.split()
}
"""What Matroska allows beside a cluster, and within one."""
MP4_STARTS = (b"ftyp", b"moov", b"mdat", b"wide")
TS_PACKETS = (0, 188), (4, 192)
"""Where the mark "G" is in a packet of MPEG-TS, and its length: as broadcast, and from a camcorder."""
TS_TAIL = 8000
"""Packets, among which even a large frame begins."""
PART_NAME = re.compile(rb"[\w ]{4}")


def is_cut_off(path: Path) -> bool:
    with path.open("rb") as file:
        head, size = file.read(12), file.seek(0, os.SEEK_END)
        if head[4:8] in MP4_STARTS:
            return _mp4_is_cut_off(file, size)
        if head[:4] == b"RIFF" and head[8:] == b"AVI ":
            return _avi_is_cut_off(file, size)
        if head[:4] == EBML:
            return _webm_is_cut_off(file, size)
        return _transport_stream_is_cut_off(file, size)


def first_hole(path: Path) -> int | None:
    """The byte at which the row of parts breaks. Damage inside a part is the decoder's to see."""
    with path.open("rb") as file:
        head, size = file.read(12), file.seek(0, os.SEEK_END)
        if head[4:8] in MP4_STARTS:
            return _mp4_hole(file, size)
        if head[:4] == b"RIFF" and head[8:] == b"AVI ":
            return _avi_hole(file)
        return _webm_hole(file, size) if head[:4] == EBML else None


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


def _transport_stream_is_cut_off(file: BinaryIO, size: int) -> bool:
    """It states no length. But its packets are all of one, so the last of a whole frame is padded."""
    file.seek(0)
    head = file.read(1024)
    first, length = next(((at, step) for at, step in TS_PACKETS if head[at::step][:4] == b"GGGG"), (0, 0))
    if not length or size % length:
        return bool(length)
    file.seek(max(size - TS_TAIL * length, 0))
    tail = file.read()
    packets = [tail[at + first : at + length] for at in range(0, len(tail), length)]
    video = {_channel(it) for it in packets if it[1] & 0x40 and b"\0\0\1\xe0" in it[:32]}
    last = next((it for it in reversed(packets) if _channel(it) in video), None)
    return last is not None and not last[3] & 0x20 and last[-2:] not in (b"\0\0", b"\xff\xff")


def _channel(packet: bytes) -> int:
    return int.from_bytes(packet[1:3]) & 0x1FFF


def _webm_part(file: BinaryIO, at: int) -> tuple[bytes, int, int | None]:
    """Its name, which is empty if it has none, where its contents begin, and their length if it is known."""
    head = _peek(file, at)
    # A name and a length each tell their own width by their leading zeros.
    name = 9 - head[0].bit_length()
    width = 9 - head[name].bit_length()
    if name > 4 or width > 8:
        return b"", at, None
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[name : name + width]) & unknown
    return head[:name], at + name + width, None if length == unknown else length


def _webm_is_cut_off(file: BinaryIO, size: int) -> bool:
    at = 0
    while at < size:
        name, contents, length = _webm_part(file, at)
        if not name:
            return True
        if name == SEGMENT and length is not None:
            return contents + length > size
        # A browser cannot know the length of what it is still recording, so the parts within are counted.
        at = contents + (length or 0)
    return at > size


def _mp4_hole(file: BinaryIO, size: int) -> int | None:
    at, in_fragments = 0, False
    while at < size:
        length, kind, long_length = struct.unpack(">I4sQ", _peek(file, at))
        if not PART_NAME.fullmatch(kind):
            return at if in_fragments else None
        in_fragments |= kind == b"moof"
        at += max(8, long_length if length == 1 else length or size - at)
    return None


def _avi_hole(file: BinaryIO) -> int | None:
    at, end = 0, 0
    while (head := _peek(file, at)).startswith(b"RIFF") or at + 8 <= end:
        name, length = head[:4], int.from_bytes(head[4:8], "little")
        if not PART_NAME.fullmatch(name):
            return at
        end = at + 8 + length if name == b"RIFF" else end
        at += 12 if name == b"RIFF" or (name, head[8:12]) == (b"LIST", b"movi") else 8 + length + length % 2
    return None


def _webm_hole(file: BinaryIO, end: int) -> int | None:
    at = 0
    while at < end:
        name, contents, length = _webm_part(file, at)
        after = contents + (0 if name in (SEGMENT, CLUSTER) else length or 0)
        if name not in WEBM_NAMES or after > end:
            return at
        at, end = after, min(end, contents + length) if name == SEGMENT and length else end
    return None
