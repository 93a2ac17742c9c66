"""A report, read once into a data sheet: its structures, and the values and features of each."""
