"""Does an extractor find fewer false names behind readgate? See docs/clean-text.md."""
