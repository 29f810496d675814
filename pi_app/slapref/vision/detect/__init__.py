"""Finds cards and hands in a picture."""
