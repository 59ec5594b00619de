"""The scoring benchmark: `python -m benchmarks.scoring --help`."""
