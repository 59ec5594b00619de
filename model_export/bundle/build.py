"""A whole bundle from the data folder: what `readgate train --data` does."""

from importlib.metadata import version
from pathlib import Path

from model_export.bundle.stages import Stages
from model_export.bundle.writing import write_bundle
from model_export.coherence.train import train_coherence
from model_export.data.credits import SCOWL_NOTICE, read_credits
from model_export.data.folder import labelled_files
from model_export.readability.adjustment import THRESHOLD
from model_export.readability.reasons import DEFECTS
from model_export.readability.train import train_readability
from stream_app.features.link_grammar import LinkGrammar
from stream_app.scoring.bundle import Bundle, sha256
from stream_app.scoring.manifest import Manifest
from stream_app.scoring.pipeline import Pipeline


def build_bundle(data: Path, output: Path, learner: str | None = None) -> Bundle:
    stages = Stages(data)
    LinkGrammar()  # If it is missing, say so before the slow stages and not after.
    draft = stages.analysers()
    fast, full = Pipeline(draft), Pipeline(draft, profile="full")
    readability, metrics = stages.run_files(
        f"readability-{learner or 'blend'}", lambda: train_readability(data, fast, full, learner)
    )
    coherence, coherence_metrics = stages.run_files(
        "coherence", lambda: train_coherence(data, fast)
    )
    files = {name: draft.read(name) for name in draft.manifest.files} | readability | coherence
    files[SCOWL_NOTICE] = (data / "lexicon" / SCOWL_NOTICE).read_bytes()
    manifest = Manifest(
        version=version("readgate"),
        threshold=THRESHOLD,
        features=fast.names,
        full_features=full.names,
        quick_features=fast.quick_names,
        defect_features=fast.names,
        defects=list(DEFECTS),
        trained_on={path.name: sha256(path) for path in labelled_files(data)},
        sources=read_credits(),
        metrics=metrics | {"coherence": coherence_metrics} | draft.manifest.metrics,
    )
    return write_bundle(output, files, manifest)
