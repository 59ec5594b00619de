"""Shallow syntax: tags, chunks, clauses, roles and errors, filled into an Analysis."""
