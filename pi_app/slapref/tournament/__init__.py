"""Tournaments: the arbiter's desk, with its pairing, standings and store."""
