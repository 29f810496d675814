"""Teaches, stores and opens decks."""
