"""Gives `csv` a table's lines, and passes over a row that is too large to hold."""

import io
import re
import tempfile
from typing import IO

from stream_app.documents.files.opening import CHUNK_BYTES

# Each line and each cell is an object of some 60 bytes, however short it is.
MOST_PARTS = 2_000_000


class RowTooLarge(Exception):
    """It has a message only if the row is past another limit than that on bytes."""


class Lines:
    """The lines of a row are kept until it is done, so that a bad row can give some back."""

    def __init__(self, stream: io.BufferedReader, max_bytes: int) -> None:
        self._texts = [_as_text(stream)]  # What was given back is on top.
        self._max_bytes = max_bytes
        self._bytes = self._parts = 0
        self.separator = "\n"
        self.taken: list[str] = []
        self.number = 1
        self._stray_until = 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        # A quote that is open at the end of such a line would fail where the last one did.
        if self.taken and self.number < self._stray_until:
            raise StopIteration
        if not (line := self._line(self._max_bytes - self._bytes + 1)):
            raise StopIteration
        self.taken.append(line)
        self._bytes += len(line) if line.isascii() else len(_as_bytes(line))
        self._parts += 1 + line.count(self.separator)
        if self._bytes > self._max_bytes:
            raise RowTooLarge
        if self._parts > MOST_PARTS:
            raise RowTooLarge(f"over the limit of {MOST_PARTS:,} lines and separators in a row")
        return line

    def keep_only_first(self) -> None:
        self._stray_until = max(self._stray_until, self.number + len(self.taken) - 1)
        self._give_back("".join(self.taken[1:]))
        del self.taken[1:]

    def finish_row(self) -> bytes:
        row = _as_bytes("".join(self.taken))
        self.number += len(self.taken)
        self.taken, self._bytes, self._parts = [], 0, 0
        return row

    def skip_row(self) -> bool:
        """Passes over the row, unless a quote in it is misplaced or never closed.

        A stray quote looks like a huge cell until the next quote or the end of the file, so what
        is read until then is kept, compressed, to be given back.
        """
        from xopen import xopen

        number = self.number
        self._texts.append(_as_text(io.BytesIO(self.finish_row())))
        self.number = number
        inside, separator = r'(?:[^"]++|"")*+', re.escape(self.separator)
        plain = rf'(?!")[^{separator}\r\n]*+'
        cells = re.compile(
            rf'(?: *+(?:"{inside}"|{plain}){separator})*+ *+(?:("){inside}("?)|({plain}))'
        )
        kept = tempfile.SpooledTemporaryFile(self._max_bytes)  # noqa: SIM115
        # This stands for the cell that a block leaves open: a quote, two quotes or a letter.
        state, rest = "", ""
        with xopen(kept, "wb", 1, threads=0, format="zst") as packed:
            while not rest and (block := self._block()):
                packed.write(_as_bytes(block))
                if state[:1] != '"' and not any(mark in block for mark in '"\r\n'):
                    block = block.rstrip(" ")[-1:]  # Only this bears on the next block.
                match = cells.match(text := state + block)
                assert match
                state = match[1] + match[2] if match[1] else match[3][:1]
                rest = text[match.end() :]
                number += _line_ends(text, match.end())
        if state == '"' or rest[:1] not in "\r\n":
            self._stray_until = number
            kept.seek(0)
            self._texts.append(_as_text(xopen(kept, "rb", threads=0, format="zst")))
            return False
        kept.close()
        self._give_back(rest)
        self.number = number
        self.skip_line()
        return True

    def take_line(self) -> bool:
        """Takes the next line as a row. One that is too large is passed over."""
        try:
            return bool(next(self))
        except RowTooLarge:
            if self.finish_row()[-1:] not in b"\r\n":
                self.number -= 1
                self.skip_line()
            return False

    def skip_line(self) -> None:
        while self._line(CHUNK_BYTES)[-1:] not in "\r\n":
            pass
        self.number += 1

    def _give_back(self, text: str) -> None:
        if text:
            self._texts.append(_as_text(io.BytesIO(_as_bytes(text))))

    def _line(self, size: int) -> str:
        line = self._texts[-1].readline(size)
        while len(self._texts) > 1 and len(line) < size and not line.endswith(("\r", "\n")):
            self._texts.pop().close()
            line += self._texts[-1].readline(size - len(line))
        if len(line) == size and line.endswith("\r"):  # The size may have parted "\r\n".
            if (following := self._block()).startswith("\n"):
                line, following = line + "\n", following[1:]
            self._give_back(following)
        return line

    def _block(self) -> str:
        while not (block := self._texts[-1].read(CHUNK_BYTES)) and len(self._texts) > 1:
            self._texts.pop().close()
        return block + self._texts[-1].read(1) if block.endswith("\r") else block


def _line_ends(text: str, end: int) -> int:
    returns = "\r" in text and text.count("\r", 0, end) - text.count("\r\n", 0, end)
    return text.count("\n", 0, end) + returns


def _as_text(stream: IO[bytes]) -> IO[str]:
    return io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
