"""Checks of a report against itself, which need no standard."""
