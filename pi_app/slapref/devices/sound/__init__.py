"""The voice, its chimes, and the microphone."""
