"""Pads, cameras, sound and the panel, each behind one protocol."""
