"""A batched function for Hugging Face's `datasets.map`."""

from stream_app.integrations.datasets import AddVerdicts

__all__ = ["AddVerdicts"]
