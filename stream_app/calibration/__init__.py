"""Picks a threshold from the user's own documents."""
