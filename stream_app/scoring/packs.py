"""Language packs: small bundles, one a language, that ship with readgate or lie inside a bundle."""

from collections.abc import Sequence
from pathlib import Path

from stream_app.errors import BundleError, ReadgateError

from .bundle import Bundle
from .options import ALL, ANY

SHIPPED_PACKS = Path(__file__).parent.parent / "packs"
ADDED_PACKS = "languages"  # a folder of a bundle
# Among a pack's metrics. The second is the identifier's code for its language, if that differs.
EXPERIMENTAL, IDENTIFIED_AS = "experimental", "identified_as"


def packs_in(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.glob("??")) if path.is_dir()}


def open_wanted(bundle: Bundle, languages: Sequence[str]) -> dict[str, Bundle]:
    """The bundle for each language: `bundle` itself first, and the generic judge last, if wanted.

    Without `languages`, they are the bundle's language and those that were added to it.
    """
    main, added = bundle.lexicon.language.code, packs_in(bundle.folder / ADDED_PACKS)
    folders = added | packs_in(SHIPPED_PACKS) | added
    named = set(languages or [main, *added])
    if missing := min(named - {*folders, main, ALL, ANY}, default=None):
        raise ReadgateError(
            f"there is no pack for the language {missing!r}, only for "
            f"{', '.join(sorted({main, *folders}))}; give --languages {ANY}, or make one with "
            f"`readgate train --language {missing} --output DIR CORPUS`, and give --model DIR"
        )
    if ANY in named:
        folders[ANY] = SHIPPED_PACKS / ANY
    wanted = {main: bundle} if named & {main, ALL, ANY} else {}
    for code, folder in folders.items():
        if code != main and named & {code, ALL, ANY}:
            pack = Bundle.open(folder)
            if code in named or code in added or not pack.manifest.metrics.get(EXPERIMENTAL):
                if (stored := pack.lexicon.language.code) != code:
                    raise BundleError(f"{folder} holds the pack for {stored}, not {code}")
                wanted[code] = pack
    return wanted
