"""Table scripts, and the words of every call."""
