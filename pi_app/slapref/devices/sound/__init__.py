"""The voice, its chimes, and the microphone."""

LOUD_DB = -29  # of full scale: the least that counts as a shout, unless it is set
