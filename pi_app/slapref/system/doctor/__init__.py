"""What is wrong with this box, and how to mend it."""
