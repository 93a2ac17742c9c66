"""Results as people read them: one `Report`, drawn in the terminal, as HTML and as Word."""
