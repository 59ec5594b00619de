"""A whole bundle from the data folder: what `readgate train --data` does."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from model_export.data.credits import SCOWL_NOTICE, read_credits
from model_export.data.damage.thesaurus import thesaurus
from model_export.data.folder import checksums, labelled_files
from model_export.learning.trained import Trained
from stream_app.features.link_grammar import LinkGrammar
from stream_app.scoring.bundle import Bundle, sha256
from stream_app.scoring.manifest import Manifest

from .stage_cache import assemble, run_stage, taken_from
from .stages import STAGES, with_their_needs
from .writing import write_bundle


def build_bundle(
    data: Path,
    output: Path,
    *,
    learner: str | None = None,
    profile: str = "full",
    reuse: Collection[str] = (),
    model: Path | None = None,
) -> Bundle:
    """The stages in `reuse`, and those that they need, come from `model` or the shipped bundle."""
    reused = with_their_needs(reuse)
    of_data, options = checksums(data), {"learner": learner, "profile": profile}
    if "readability" not in reused:
        # If one of these is missing, say so before the slow stages and not after.
        thesaurus()
        if profile == "full":
            LinkGrammar()
    done: dict[str, Trained] = {}
    if reused:
        base = Bundle.open(model)
        if base.borrows_coherence:
            # Its regressor no longer fits, and the shipped one learnt from other analysers.
            reused.discard("coherence")
        done = {name: taken_from(base, name) for name in STAGES if name in reused}
    for name in STAGES:
        if name not in reused:
            done[name] = run_stage(name, done, data, of_data, options)
    manifest = Manifest(
        version=version("readgate"),
        trained_on={path.name: sha256(path) for path in labelled_files(data)},
        sources=read_credits(),
    )
    files, manifest = assemble((done[name] for name in STAGES), manifest)
    files[SCOWL_NOTICE] = (data / "lexicon" / SCOWL_NOTICE).read_bytes()
    return write_bundle(output, files, manifest)
