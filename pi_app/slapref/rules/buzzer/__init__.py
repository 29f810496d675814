"""The referee with no camera: it says who slapped first, and a parent judges the cards."""
