"""Does an extractor find fewer false names behind readgate? See docs/research/extraction.md."""
