"""What is published for a message of several pages. Each page goes by its own verdict."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from aiokafka import ConsumerRecord

from stream_app.documents.pieces import Pieces
from stream_app.scoring.verdict import Verdict
from stream_app.streaming.kafka.sender import Message
from stream_app.streaming.worker.envelopes import Envelopes, Routed
from stream_app.streaming.worker.fitting import WIDEST_PART
from stream_app.streaming.worker.headers import pages_header, without_bulk
from stream_app.streaming.worker.inherited import Inherited

# Room for `readgate.omitted` to grow, and for the reasons of other pages.
_SPARE_BYTES = 200


class _Piece(NamedTuple):
    pages: list[int]
    inherited: Inherited


@dataclass(slots=True)
class Splitting:
    """Pages count from 0. An Avro or Protobuf value `is_encoded`, and `pieces` has it as JSON."""

    envelopes: Envelopes
    record: ConsumerRecord
    verdicts: list[Verdict]
    pieces: Pieces
    is_encoded: bool
    _for_letters: Inherited | None = field(default=None, init=False)

    def as_text(self) -> Routed:
        """Each page gives a message, or one for each of its parts."""
        count, messages = len(self.verdicts), []
        inherited = Inherited.of(self.record, keeps_schema=False).shared_by(count)
        for page, verdict in enumerate(self.verdicts):
            parts, suffix = None, f"/{page + 1}"
            if verdict.route != "dead_letter":
                parts = self.envelopes.text_messages(self.record, verdict, inherited, suffix)
                if parts is None:
                    self._give_up(page, self.envelopes.no_room(verdict))
            messages += parts or [self._letter(page, (page + 1, count))]
        return Routed(self.record, self.verdicts, messages, is_divisible=True)

    def by_route(self, value: bytes | None) -> Routed:
        """The message leaves as it came if its pages agree, or else in a piece for each route."""
        groups: defaultdict[object, list[int]] = defaultdict(list)
        for page, verdict in enumerate(self.verdicts):
            route = verdict.route, self.envelopes.topics.of(verdict)
            groups[page if verdict.route == "dead_letter" else route].append(page)
        inherited = Inherited.of(self.record)
        if len(groups) == 1:
            (pages,) = groups.values()
            message = self._message(_Piece(pages, inherited), value)
            if whole := self.envelopes.fitted(self.record, message):
                return Routed(self.record, self.verdicts, [whole], is_divisible=True)
        # The dead letters can be many, so they have a share of their own.
        routes = [pages for key, pages in groups.items() if not isinstance(key, int)]
        inherited = inherited.shared_by(len(routes) or 1)
        pieces = [piece for pages in routes for piece in self._divided(pages, inherited)]
        pieces += [_Piece([key], inherited) for key in groups if isinstance(key, int)]
        pieces.sort(key=lambda piece: piece.pages[0])
        messages = [
            message
            for number, piece in enumerate(pieces, 1)
            for message in self._messages(piece, (number, len(pieces)))
        ]
        return Routed(self.record, self.verdicts, messages, is_divisible=True)

    def _divided(self, pages: list[int], inherited: Inherited) -> Iterator[_Piece]:
        """A route's pages take one piece, or as many as its topic needs."""
        message = self._piece_message(_Piece(pages, inherited), WIDEST_PART)
        if self.envelopes.fitted(self.record, message):
            yield _Piece(pages, inherited)
            return
        if self.is_encoded:
            for page in pages:
                self._give_up(page, self.envelopes.excess(message))
                yield _Piece([page], inherited)
            return
        limit = self.envelopes.limit(message.topic)
        inherited = inherited.within(limit // 8)
        if self.pieces.envelope_bytes > limit // 2:
            inherited = inherited.without("envelope")
        message = self._piece_message(_Piece(pages, inherited), WIDEST_PART)
        message.headers = without_bulk(message.headers) or message.headers
        sizes = [self.pieces.page_bytes(page) + 1 for page in pages]
        room = limit - _SPARE_BYTES - (message.size() - sum(sizes) + len(sizes))
        start = filled = 0
        for at, size in enumerate(sizes):
            if filled and filled + size > room:
                yield _Piece(pages[start:at], inherited)
                start, filled = at, 0
            filled += size
        yield _Piece(pages[start:], inherited)

    def _messages(self, piece: _Piece, part: tuple[int, int]) -> list[Message]:
        """Only a piece of one page can fail to fit."""
        if self.verdicts[piece.pages[0]].route != "dead_letter":
            message = self._piece_message(piece, part)
            if fitted := self.envelopes.fitted(self.record, message):
                return [fitted]
            for page in piece.pages:
                self._give_up(page, self.envelopes.excess(message))
        return [self._letter(page, part) for page in piece.pages]

    def _piece_message(self, piece: _Piece, part: tuple[int, int]) -> Message:
        value = self.record.value
        if not self.is_encoded:
            value = self.pieces.piece(piece.pages, part, "envelope" not in piece.inherited.omitted)
        return self._message(piece, value, f"/{part[0]}")

    def _message(self, piece: _Piece, value: bytes | None, suffix: str = "") -> Message:
        verdicts = {page + 1: self.verdicts[page] for page in piece.pages}
        summary = _summary(list(verdicts.values()))
        message = self.envelopes.message(self.record, summary, value, piece.inherited, suffix)
        message.headers.append(pages_header(verdicts))
        return message

    def _give_up(self, page: int, detail: str) -> None:
        self.verdicts[page] = Verdict.dead_letter(None, "too_large", self.envelopes.model, detail)

    def _letter(self, page: int, part: tuple[int, int]) -> Message:
        """A dead letter is the message with this page alone, so that it can be replayed."""
        if self._for_letters is None:
            # Any page may yet become a dead letter.
            count = len(self.verdicts)
            self._for_letters = Inherited.of(self.record, not self.is_encoded).shared_by(count)
            if not self.pieces.can_repeat_envelope(count):
                self._for_letters = self._for_letters.without("envelope")
        inherited, suffix = self._for_letters, f"/{part[0]}"
        verdict = replace(self.verdicts[page])
        verdict.detail = f"page {page + 1}: {verdict.detail}"
        value = self.pieces.piece([page], part, "envelope" not in inherited.omitted)
        message = self.envelopes.message(self.record, verdict, value, inherited, suffix)
        fitted = self.envelopes.fitted(self.record, message)
        return fitted or self.envelopes.pointer_message(self.record, verdict, suffix)


def _summary(verdicts: list[Verdict]) -> Verdict:
    """A route's pages give their lowest score, all their reasons, and a shared language."""
    if len(verdicts) == 1:
        return verdicts[0]
    lowest = min(verdicts, key=lambda verdict: verdict.score or float("inf"))
    reasons = [reason for verdict in (lowest, *verdicts) for reason in verdict.reasons]
    languages = {verdict.language for verdict in verdicts}
    return replace(
        lowest,
        reasons=list(dict.fromkeys(reasons)),
        language=lowest.language if len(languages) == 1 else None,
        spans=None,
        readable_spans=None,
        features=None,
    )
