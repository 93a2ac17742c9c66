"""Conditions that are true, false or unknown: comparisons, ranges, named traits, and/or/not."""
