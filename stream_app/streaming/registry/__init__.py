"""Avro, Protobuf and JSON values whose schemas are in a schema registry."""
