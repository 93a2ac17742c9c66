"""Small models that run on numpy alone."""
