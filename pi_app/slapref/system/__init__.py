"""The installed box, and its doctor."""
