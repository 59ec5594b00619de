"""Scoring a corpus of files, without Kafka."""
