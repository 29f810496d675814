"""The loop: set-up, teaching, practice, and one match after another."""
