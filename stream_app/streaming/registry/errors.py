"""Whose fault it is that a value cannot be read. These import without the registry extra."""


class RegistryUnavailable(ConnectionError):
    """No fault of the record, which must be tried again."""


class Undecodable(Exception):
    """The record's fault, and so a dead letter. The message quotes no content."""


class Missing(Undecodable):
    """The registry does not have the schema, or does not have it yet."""
