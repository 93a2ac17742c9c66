"""Risk manuals, patrol notes, and the emergency plans made from the two."""
