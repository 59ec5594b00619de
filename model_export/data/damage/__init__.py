"""Seeded transformations of clean text, for training on damage and for measuring against it."""

from model_export.data.damage.catalogue import HARMLESS, HELD_OUT, TRAINED
from model_export.data.damage.kinds import Damage, Harmless

__all__ = ["HARMLESS", "HELD_OUT", "TRAINED", "Damage", "Harmless"]
