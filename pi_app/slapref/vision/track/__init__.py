"""Follows piles from frame to frame."""
