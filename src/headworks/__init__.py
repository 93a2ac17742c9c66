"""Cited answers from the documents of canals, sluices, levees and bridges."""

__version__ = "0.1.0"
