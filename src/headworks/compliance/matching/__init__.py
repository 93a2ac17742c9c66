"""Which of a report's values a rule's words mean: clues, weighed by a small trained model."""
