"""A Pi camera, a webcam and a video file, which all give timed frames."""
