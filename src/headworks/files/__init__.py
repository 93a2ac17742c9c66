"""Writing files so that neither a fault nor a kill costs anyone their work."""
