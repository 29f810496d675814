"""The engine of the games that take turns at one pile."""
