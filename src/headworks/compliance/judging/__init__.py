"""Rules against a report's facts."""
