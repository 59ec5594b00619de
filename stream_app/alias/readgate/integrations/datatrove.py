"""A datatrove filter step."""

from stream_app.integrations.datatrove import ReadgateFilter, parquet_adapter

__all__ = ["ReadgateFilter", "parquet_adapter"]
