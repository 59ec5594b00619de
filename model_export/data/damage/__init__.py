"""Seeded transformations of clean text, for training on damage and for measuring against it."""

from .catalogue import HARMLESS, HELD_OUT, TRAINED
from .kinds import Damage, Harmless

__all__ = ["HARMLESS", "HELD_OUT", "TRAINED", "Damage", "Harmless"]
