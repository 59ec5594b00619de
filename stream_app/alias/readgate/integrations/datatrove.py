"""A datatrove filter step."""

from stream_app.integrations.datatrove import ReadgateFilter

__all__ = ["ReadgateFilter"]
