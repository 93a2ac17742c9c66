"""Understanding a patrol note: where it is, and what it reports."""
