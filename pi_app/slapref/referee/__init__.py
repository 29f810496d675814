"""Orders observations, interprets them and has the rules judge them. It does no I/O."""
