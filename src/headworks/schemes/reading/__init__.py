"""From a scheme document, or a sheet of cases, to the graph."""
