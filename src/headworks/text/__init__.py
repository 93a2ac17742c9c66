"""Plain text: folding, word lists, chainages and name similarity."""
