# A Neo4j for `headworks neo4j push`, reachable only from this computer. Set NEO4J_PASSWORD first: docs/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of eight characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    restart: unless-stopped

volumes:
  neo4j-data:
