"""The shipped weights and decks, and the code that makes them."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "detector.onnx"
MATCHER = Path(__file__).parent / "matcher.onnx"
NUMBERS = Path(__file__).parent / "numbers.onnx"
SPOTTER = Path(__file__).parent / "spotter.onnx"
GRIPS = Path(__file__).parent / "grips.onnx"
DEMOS = Path(__file__).parent / "demo"
DECKS = Path(__file__).parent / "decks"
