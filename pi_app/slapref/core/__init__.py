"""Time, errors, files, addresses, pictures, observations and calls."""
