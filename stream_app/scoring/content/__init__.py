"""The block model, which tells a page's content from the rest."""

from .finding import ContentFinder, main_text

__all__ = ["ContentFinder", "main_text"]
