"""Model-labelled passages of crawled documents, chosen because they are hard to judge."""

from model_export.data.ratings.passages import extra_passages

__all__ = ["extra_passages"]
