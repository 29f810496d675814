"""From edges on a wire, keys or a recording to slaps."""
