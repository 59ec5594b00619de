"""Training and measuring the tagger, chunker, clause splitter and error finder."""
