"""The shipped weights and decks, and the demo's clips. `lab` makes them."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "detector.onnx"
MATCHER = Path(__file__).parent / "matcher.onnx"
NUMBERS = Path(__file__).parent / "numbers.onnx"
RANKS = Path(__file__).parent / "ranks.onnx"
SPOTTER = Path(__file__).parent / "spotter.onnx"
GRIPS = Path(__file__).parent / "grips.onnx"
DEMOS = Path(__file__).parent / "demo"
DECKS = Path(__file__).parent / "decks"
INK = "#1d1633"
"""Of the lines and letters on our cards."""


def picture_path(folder: Path, name: str, low_ink: bool = False) -> Path:
    """In one of our decks. The low-ink picture sorts last, as a card's first picture is its main one."""
    return folder / name / (f"{name}_low_ink.png" if low_ink else f"{name}.png")
