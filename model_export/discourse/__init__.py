"""Running text and rhetorical trees to the LSA space, the order model and the RST parser."""
