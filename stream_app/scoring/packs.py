"""Language packs: small bundles, one a language, that ship with readgate or lie inside a bundle."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from stream_app.errors import BundleError, ReadgateError

from .bundle import Bundle
from .options import ALL

SHIPPED_PACKS = Path(__file__).parent.parent / "packs"
ADDED_PACKS = "languages"  # a folder of a bundle
# Among a pack's metrics. The second is the identifier's code for its language, if that differs.
EXPERIMENTAL, IDENTIFIED_AS = "experimental", "identified_as"


def packs_in(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.glob("??")) if path.is_dir()}


def open_wanted(bundle: Bundle, languages: Sequence[str]) -> dict[str, Bundle]:
    """The bundle for each language, with `bundle` itself first if its language is wanted.

    Without `languages`, they are its own and those that were added to it.
    """
    own, added = bundle.lexicon.language.code, packs_in(bundle.folder / ADDED_PACKS)
    folders = added | packs_in(SHIPPED_PACKS) | added
    named = set(languages or [own, *added])
    if missing := named - {*folders, own, ALL}:
        raise _missing(min(missing), own, folders)
    wanted = {own: bundle} if named & {own, ALL} else {}
    for code, folder in folders.items():
        if code != own and named & {code, ALL}:
            pack = Bundle.open(folder)
            if code in named or code in added or not pack.manifest.metrics.get(EXPERIMENTAL):
                if (found := pack.lexicon.language.code) != code:
                    raise BundleError(f"{folder} holds the pack for {found}, not {code}")
                wanted[code] = pack
    return wanted


def _missing(code: str, own: str, folders: Mapping[str, Path]) -> ReadgateError:
    return ReadgateError(
        f"there is no pack for the language {code!r}, only for "
        f"{', '.join(sorted({own, *folders}))}; make one with "
        f"`readgate train --language {code} --output DIR CORPUS`, and give --model DIR"
    )
