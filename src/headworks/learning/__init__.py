"""Small models. They run in plain Python, since importing numpy alone takes longer than a plan does."""
