"""Brokers on this machine, for trials, tests and benchmarks."""
