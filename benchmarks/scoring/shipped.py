"""What the benchmark takes from the shipped bundle."""

from pathlib import Path

from stream_app.analysis.ngrams.kenlm_engine import arpa_file
from stream_app.scoring.bundle import NGRAMS, Bundle, sha256


def base_model() -> Path:
    bundle = Bundle.open()
    return arpa_file(bundle.path(NGRAMS), bundle.checksum(NGRAMS), bundle.lexicon.words, "base")


def cross_validated_accuracy(profile: str, labels: Path) -> float | None:
    """The manifest's Pearson r, or None if the model was not trained on `labels`."""
    manifest = Bundle.open().manifest
    if sha256(labels) not in manifest.trained_on.values():
        return None
    return manifest.metrics[profile]["pearson"]
