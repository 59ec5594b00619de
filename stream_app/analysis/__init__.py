"""Text to flat arrays of tokens, sentences and syntax, computed once for a batch."""
