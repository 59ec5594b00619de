"""Rated passages to the readability regressor and the reason classifier."""
