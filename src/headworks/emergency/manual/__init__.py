"""Reading a risk manual into the graph."""
