"""Finds the main text of a page."""

from stream_app.documents.markup import plain_text

from .step import Batch, Step


class Content(Step):
    def __init__(self, clean: bool) -> None:
        self._clean = clean
        self.fields = ("kept_blocks",) if clean else ()

    def run(self, batch: Batch) -> None:
        for document, verdict in zip(batch.documents, batch.verdicts, strict=True):
            if document.form != "text" or document.pages:
                verdict.text = plain_text(document)
            if self._clean:
                verdict.kept_blocks = [(0, len(verdict.text or ""), 0, len(document.text))]
