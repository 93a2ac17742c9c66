"""One of each way to read language, for every application: patterns for form, and a trained reader for meaning."""
