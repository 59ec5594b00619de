"""The generic judge, which scores the languages that have no pack."""
