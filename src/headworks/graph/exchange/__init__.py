"""The graph in other programs: files, Neo4j, and an embedded copy for Cypher."""
