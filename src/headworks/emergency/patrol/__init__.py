"""Reading a patrol note: where it speaks of, and what it says is wrong."""
