"""Every table: those of `readgate evaluate`, and those in the docs."""
