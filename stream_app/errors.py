"""Errors that are the user's to fix. The command prints them as one line."""


class ReadgateError(Exception):
    """A wrong input or setting; the message names the cause and, where known, the remedy."""


class BundleError(ReadgateError):
    """A model bundle is missing, damaged, or does not match this version's features."""


class OutOfMemory(ReadgateError, MemoryError):
    """A lack of memory is not the fault of the file that was being read."""


class FileError(ReadgateError):
    """A file cannot be read, or read any further."""


class SandboxError(ReadgateError):
    """The process that reads a file could not start, or was killed. The file is not at fault."""


class TextTooLarge(ReadgateError):
    """The text at `index` in its batch is over a limit."""

    def __init__(self, index: int, limit: int, unit: str) -> None:
        super().__init__(f"over the limit of {limit:,} {unit}")
        self.index = index
