"""Finding and naming objects in pictures and scenes."""
