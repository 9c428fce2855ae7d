"""The pages of a photo or a scan: one for most files, and several for a TIFF or a PDF."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

import pypdfium2
from PIL import Image

from referee.errors import InputError
from referee.messages import message
from vision.images.geometry import Picture
from vision.images.pixels import read_picture

MOST_PAGES = 60
PDF_SIDE = 2400
"""A page's longest side in pixels: about 200 dots an inch on A4."""
_PDFIUM = threading.Lock()
"""That library serves one thread at a time."""


def read_pages(file: Path | BinaryIO) -> Iterator[Picture]:
    """One at a time, as each can be large."""
    if _is_pdf(file):
        yield from _pdf_pages(file)
        return
    first = read_picture(file)
    pages = _tiff_pages(file)
    _refuse_many(pages, file)
    yield first
    for page in pages[1:]:
        yield read_picture(file, page)


def _called(file: Path | BinaryIO) -> object:
    return file if isinstance(file, Path) else "That file"


def _is_pdf(file: Path | BinaryIO) -> bool:
    if not isinstance(file, Path):
        head = file.read(1024)
        file.seek(0)
        return b"%PDF-" in head
    with suppress(OSError), file.open("rb") as opened:
        return _is_pdf(opened)
    return False


def _tiff_pages(file: Path | BinaryIO) -> range:
    """The further frames of other formats are previews and depth maps."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as opened:
            return range(getattr(opened, "n_frames", 1) if opened.format == "TIFF" else 1)
    except (OSError, SyntaxError, ValueError, TypeError, EOFError):
        raise _damaged(file) from None


def _pdf_pages(file: Path | BinaryIO) -> Iterator[Picture]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
            _refuse_many(range(len(document)), file)
            for page in document:
                yield page.render(PDF_SIDE / max(page.get_size())).to_numpy()[..., :3].copy()
    except (pypdfium2.PdfiumError, ValueError):
        raise _damaged(file) from None


def _damaged(file: Path | BinaryIO) -> InputError:
    return InputError(
        message(
            "scan.damaged",
            "{x} is damaged, or locked with a password. Scan it again, or save its pages as JPEG.",
            x=_called(file),
        )
    )


def _refuse_many(pages: range, file: Path | BinaryIO) -> None:
    if len(pages) > MOST_PAGES:
        raise InputError(
            message(
                "scan.too-long",
                "{x} has over {n} pages. Save it in parts.",
                x=_called(file),
                n=MOST_PAGES,
            )
        )
