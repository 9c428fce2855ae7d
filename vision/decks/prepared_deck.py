"""Prepares a deck's pictures for the face reader, and keeps the result in the user's cache for next time."""

import hashlib
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import platformdirs

from referee.deck import Deck
from vision.cards.references import References, packed
from vision.decks.reference_pictures import cut_out
from vision.networks.detector import Detector

VERSION = 1
"""Raise it when cards are cut out or squared up differently: a cache of another version is made anew."""
KEPT = 12
"""Decks. The one that was prepared longest ago makes room."""
UNREADABLE = OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error, NotImplementedError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("mothguard", appauthor=False) / "decks"


def prepare_deck(deck: Deck, detector: Detector) -> References:
    """Only pictures that are new since last time are cut out. The deck's own folder is never written to."""
    names = [name for name, paths in deck.pictures.items() for _ in paths]
    paths = [path for paths in deck.pictures.values() for path in paths]
    weights = _digest(detector.weights)
    digests = [f"{_digest(path)} {weights}" for path in paths]
    folder = paths[0].parents[1].resolve()
    cache = cache_folder() / f"{hashlib.sha256(bytes(folder)).hexdigest()[:20]}.npz"
    stored = _load(cache)
    if stored and stored.names == digests:
        return References(names, stored.jpegs, stored.corners)
    known = dict(zip(stored.names, stored.jpegs, strict=True)) if stored else {}
    jpegs = [
        known.get(digest) or packed(cut_out(path, detector).card)
        for digest, path in zip(digests, paths, strict=True)
    ]
    references = References.squared_up(names, jpegs)
    # A full or read-only disk costs only time.
    with suppress(OSError):
        _store(cache, folder, References(digests, jpegs, references.corners))
    return references


def forget_deleted_decks() -> None:
    """With any copy that does not say of which deck it is, as those of earlier releases."""
    for cache in cache_folder().glob("*.npz"):
        with suppress(*UNREADABLE), cache.open("rb") as file, np.load(file) as stored:
            if Path(str(stored["folder"])).is_dir():
                continue
        with suppress(OSError):
            cache.unlink()


def _digest(path: Path) -> str:
    """A picture that cannot be read matches nothing, and cutting it out then says why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _load(cache: Path) -> References | None:
    """The looks that were stored, named by their digests."""
    try:
        with cache.open("rb") as file, np.load(file) as stored:
            if stored["version"] != VERSION:
                return None
            jpegs = [it.tobytes() for it in np.split(stored["jpegs"], stored["ends"][:-1])]
            return References(stored["digests"].tolist(), jpegs, stored["corners"])
    except UNREADABLE:
        return None


def _store(cache: Path, folder: Path, references: References) -> None:
    cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
        np.savez(
            whole := Path(scratch) / cache.name,
            version=VERSION,
            folder=str(folder),
            digests=references.names,
            jpegs=np.frombuffer(b"".join(references.jpegs), np.uint8),
            ends=np.cumsum([len(jpeg) for jpeg in references.jpegs]),
            corners=references.corners,
        )
        whole.replace(cache)
    for old in sorted(cache.parent.glob("*.npz"), key=lambda path: -path.stat().st_mtime)[KEPT:]:
        old.unlink()
