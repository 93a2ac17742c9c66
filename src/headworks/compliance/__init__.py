"""Standards as rules, design reports as facts, and the verdicts between them."""
