"""Errors that are the user's to fix. The command prints them as one line."""


class ReadgateError(Exception):
    """A wrong input or setting; the message names the cause and, where known, the remedy."""


class BundleError(ReadgateError):
    """A model bundle is missing, damaged, or does not match this version's features."""
