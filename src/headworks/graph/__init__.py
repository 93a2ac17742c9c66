"""The knowledge graph: its ontology, its values and its SQLite store."""
