"""Bridge construction schemes: the case library, carbon accounts and recommendation."""
