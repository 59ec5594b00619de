"""The bundle, the scorer and its verdicts; no Kafka, and no I/O beyond loading."""
