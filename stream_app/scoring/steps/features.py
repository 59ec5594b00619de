"""Lists each document's features by name."""

from .step import Batch, Step


class Features(Step):
    fields = ("features",)

    def __init__(self, names: list[str]) -> None:
        self.feature_names = names

    def run(self, batch: Batch) -> None:
        if batch.scored:
            rows = batch.windows.mean(batch.features).tolist()
            for verdict, row in zip(batch.scored, rows, strict=True):
                verdict.features = dict(zip(self.feature_names, row, strict=True))
