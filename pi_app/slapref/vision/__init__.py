"""From frames to flips: finding the top card, reading it and following the pile."""

from pathlib import Path

MODELS = Path(__file__).with_name("models")
