"""Corpora and word lists to the lexicon and the n-gram models."""
