"""Trains and measures the discourse stages and the coherence models."""
