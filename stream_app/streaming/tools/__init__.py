"""What surrounds the filter: the demo, publishing, sampling, benchmarks and trial brokers."""
