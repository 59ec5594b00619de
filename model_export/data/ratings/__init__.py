"""Our own model-labelled ratings, kept as offsets and scores without text."""

from model_export.data.ratings.passages import extra_passages, read_ratings

__all__ = ["extra_passages", "read_ratings"]
