"""From a standard's text to its clauses, and from those to rules."""
