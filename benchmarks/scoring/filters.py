"""Loads the filters that a race needs, ours and the peers', and measures their accuracy."""

from functools import partial
from pathlib import Path
from statistics import fmean

import click
from readgate import ReadgateError, Scorer

from benchmarks import peers
from benchmarks.inputs import EXTRACTED, HTML, Inputs
from benchmarks.scoring import ratings
from benchmarks.scoring.comparisons import FULL, OPTIONS
from benchmarks.scoring.turns import Entry, Filter, score_seconds
from benchmarks.words import word_f
from stream_app.analysis.ngrams.kenlm_engine import arpa_file
from stream_app.cache import cache_folder
from stream_app.scoring.bundle import NGRAMS, Bundle

# A slow filter reads the documents only once in a turn, or only a part of them.
_SLOW = {"trafilatura": (1, 1), "KenLM": (1, 1), "datatrove": (1, 5), FULL: (1, 100)}


class Filters(dict[str, Filter]):
    def __init__(self, names: set[str], inputs: Inputs, data: Path | None) -> None:
        self._inputs, self._scorers = inputs, {}
        for name in names & OPTIONS.keys():
            self._add_ours(name, **OPTIONS[name])
        if others := names - OPTIONS.keys():
            self._add_peers(others, data)

    def accuracy(self, entry: Entry, gold: list[str]) -> float:
        """It is Pearson r with the mixed set's labels, or on HTML the mean F."""
        scorer, pages = self._scorers.get(entry.filter), self._inputs[HTML]
        if entry.input == EXTRACTED and scorer:
            return scorer.manifest.metrics[scorer.options.profile]["pearson"]
        if entry.input == EXTRACTED:
            return self._correlations[entry.filter]
        if scorer:
            texts = [verdict.text for verdict in scorer.score_records(pages, format="html")]
        else:
            texts = self._peers.apply(entry.filter.lower(), pages)
        return fmean(map(word_f, texts, gold))

    def _add_ours(self, name: str, threads: int | None = None, **options: object) -> None:
        try:
            self._scorers[name] = scorer = Scorer.load(**options)
        except ReadgateError as error:
            if name != FULL:
                raise
            click.echo(f"Leaving out {name}: {error}", err=True)
        else:
            turn = (12,) if threads else _SLOW.get(name, ())
            self[name] = Filter(partial(score_seconds, scorer, threads), *turn)

    def _add_peers(self, names: set[str], data: Path | None) -> None:
        self._peers, bundle = peers.filters(), Bundle.open()
        base = arpa_file(bundle.path(NGRAMS), bundle.checksum(NGRAMS), bundle.lexicon.words, "base")
        model = cache_folder() / "peers" / ("fasttext.bin" if data else "fasttext-unlabelled.bin")
        model.parent.mkdir(parents=True, exist_ok=True)
        if data:
            self._correlations = ratings.correlations(self._peers, data, base, model)
        else:
            # fastText's speed does not depend on what its labels mean.
            texts = enumerate(self._inputs[EXTRACTED])
            rows = [{"text": text, "label": n % 5 + 1, "weight": 0} for n, text in texts]
            self._peers.ask("train_fasttext", rows, model)
        for name in names:
            tool = [name.lower(), *{"KenLM": [base], "fastText": [model]}.get(name, ())]
            self[name] = Filter(partial(self._peers.ask, "seconds", tool), *_SLOW.get(name, ()))
