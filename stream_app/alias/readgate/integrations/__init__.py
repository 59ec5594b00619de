"""Adapters for batch frameworks. Each module needs its framework installed."""
