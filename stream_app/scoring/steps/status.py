"""Sets aside the pages that came with an HTTP error, whatever they say."""

from .step import Batch, Step

HTTP_ERROR = "http_error"
_FIRST_ERROR = 400


class Status(Step):
    def run(self, batch: Batch) -> None:
        for document, verdict in zip(batch.documents, batch.verdicts, strict=True):
            if (document.status or document.pages) and all(
                (page.status or 0) >= _FIRST_ERROR for page in document.pages or (document,)
            ):
                verdict.reject(HTTP_ERROR)
