"""Finds the main text of a page."""

from stream_app.pages.choosing import TOO_LARGE, Chooser
from stream_app.pages.sites import Sites
from stream_app.scoring.block_model import load_block_model
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.options import Options

from .step import Batch, Step


class Content(Step):
    def __init__(self, bundle: Bundle, options: Options) -> None:
        self._options = options
        self._sites = None if options.sites is None else Sites(options.sites)
        # Loaded now, so that a fault of the installation stops the program before any record.
        self._chooser = Chooser(
            load_block_model(bundle),
            options.clean,
            options.clean and options.explain,
            self._sites,
            options.emits_text,
        )

    def run(self, batch: Batch) -> None:
        documents = batch.documents
        if self._sites:
            for at, document in enumerate(documents):
                if (rule := self._sites.rule_for(document.url)) and rule.threshold:
                    batch.thresholds[at] = rule.threshold
        reads_all = self._options.emits_text
        wanted = [
            at
            for at, each in enumerate(documents)
            if reads_all or each.form != "text" or each.pages or (self._sites and each.html)
        ]
        for at, page in zip(
            wanted, self._chooser.pages([documents[at] for at in wanted]), strict=True
        ):
            if page is None:
                batch.refuse_as_too_large(at, TOO_LARGE)
                continue
            # Without --clean, plain text is scored as it came, with any tables that it holds.
            is_as_it_came = page.is_whole and not self._options.clean
            batch.judge(at, page, page.as_text() if is_as_it_came else page.prose())
