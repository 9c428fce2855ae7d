"""Pictures from and to files."""

import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.errors import InputError
from referee.messages import message
from vision.images.geometry import Picture

MOST_PIXELS, STRIP = 80_000_000, 256

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
TOO_DARK = 40
"""In levels."""


def read_picture(file: Path | BinaryIO, page: int = 0) -> Picture:
    """The picture upright, in BGR, with anything transparent on white."""
    path = file if isinstance(file, Path) else "That file"
    too_large = InputError(
        message(
            "picture.too-large",
            "{x} has over {n} megapixels. Save a smaller copy.",
            x=path,
            n=MOST_PIXELS // 10**6,
        )
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as opened:
            if page:
                opened.seek(page)
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(opened, in_place=True)
            picture = np.empty((opened.height, opened.width, 3), np.uint8)
            # In strips, since each step copies what it is given.
            for top in range(0, opened.height, STRIP):
                strip = opened.crop((0, top, opened.width, min(top + STRIP, opened.height)))
                picture[top : top + STRIP] = _on_white(strip)
            return picture
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(
            message(
                "picture.unknown",
                "{x} is not a picture that I can read. Save it as JPEG, PNG or HEIC.",
                x=path,
            )
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut off"
        raise InputError(
            message(
                "picture.damaged",
                "Cannot read the picture {x}: {y}. Check the name and the file.",
                x=path,
                y=cause,
            )
        ) from None


def _on_white(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def shrunk(picture: Picture, longest: int) -> Picture:
    """The picture with no side over `longest` pixels."""
    scale = longest / max(picture.shape[:2])
    return scaled(picture, scale) if scale < 1 else picture


def scaled(picture: Picture, scale: float) -> Picture:
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return cv2.resize(halved(picture, size[0]), size, interpolation=cv2.INTER_LINEAR)


def halved(picture: Picture, width: int) -> Picture:
    """As often as leaves about `width` pixels or more. Area averaging is quick only for whole factors."""
    while picture.shape[1] >= width * 1.9 and min(picture.shape[:2]) > 1:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def difference(a: Picture, b: Picture) -> Picture:
    """At each pixel, that of the colour which differs most."""
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.max(cv2.max(blue, green), red)


def difference_past_a_sway(now: Picture, before: Picture) -> Picture:
    """The same, less what a shift by one pixel explains: a camera on a shelf sways by that much."""
    near = np.ones((3, 3), np.uint8)
    return difference(now, now.clip(cv2.erode(before, near), cv2.dilate(before, near)))


def fine_detail(picture: Picture) -> Picture:
    """The contrast of thin lines and sharp corners. A long edge has none."""
    return difference(picture, cv2.medianBlur(picture, 5))


def is_dark(picture: Picture) -> bool:
    """Even its brightest things are too dim to tell a card by."""
    return bool(np.count_nonzero(picture[::2] > TOO_DARK) < picture.size / 2000)


def is_grey(picture: Picture) -> bool:
    step = max(1, max(picture.shape[:2]) // 64)
    return bool(np.ptp(picture[::step, ::step], axis=2).max() <= 3)


def grey(picture: Picture) -> Picture:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def jpeg(picture: Picture, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def out_of_shadow(picture: Picture) -> Picture:
    """A photo that is mostly dark, with its middle level raised toward a quarter of white. White stays."""
    middle = max(float(np.median(picture[::8, ::8])), 16)
    if middle >= 64:
        return picture
    curve = np.linspace(0, 1, 256) ** (np.log(64 / 255) / np.log(middle / 255))
    return cv2.LUT(picture, (255 * curve).round().astype(np.uint8))
