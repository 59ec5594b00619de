"""Measures real worker processes on a cluster, in scratch topics."""
