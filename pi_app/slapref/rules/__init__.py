"""The rules: no clock, thread, file or device. `games.py` lists the games."""
