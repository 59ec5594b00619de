"""Named numbers from an analysis, one file a group."""
