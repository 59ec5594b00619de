"""Verdicts as Arrow columns, for Spark, Ray Data and whatever else passes Arrow batches."""

from stream_app.integrations.arrow import VerdictColumns

__all__ = ["VerdictColumns"]
