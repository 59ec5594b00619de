"""Talking to a cluster: connections, topics, size limits and sending."""
