"""The model card's tables of the shipped packs, from the figures in their manifests."""

from typing import Any

from model_export.evaluation.table import Cell, Table
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.packs import EXPERIMENTAL, SHIPPED_PACKS, packs_in

_DAMAGE = ("salad", "garbled", "repetition", "boilerplate", "layout", "translation", "unseen")


def language_tables() -> list[Table]:
    packs = {code: Bundle.open(path).manifest for code, path in packs_in(SHIPPED_PACKS).items()}
    people: list[list[Cell]] = []
    damage: list[list[Cell]] = []
    users: dict[tuple[str, ...], list[str]] = {}
    for code, manifest in packs.items():
        figures, rated = manifest.metrics, manifest.metrics["rated"]
        name = f"{code} (experimental)" if figures[EXPERIMENTAL] else code
        people.append([name, *_people(figures.get("people"))])
        caught = [f"{figures['caught'][kind]:.0%}" for kind in _DAMAGE]
        shares = [f"{rated[each]:.0%}" for each in ("kept", "caught")]
        agreement = [f"{rated[each]:.2f}" for each in ("pearson", "perplexity_pearson")]
        damage.append([code, rated["texts"], *shares, *agreement, *caught])
        for source in manifest.sources:
            users.setdefault(tuple(source.values()), []).append(code)
    credits: list[list[Cell]] = [[" ".join(codes), *source] for source, codes in users.items()]
    judged = ["Judged by people", "Named", "Kept", "Shuffled caught", "AUC", "Perplexity's AUC"]
    labelled = ["Passages", "Kept", "Caught", "r", "Perplexity's r", *map(str.title, _DAMAGE)]
    return [
        Table("languages", "", ["Pack", *judged], people),
        Table("language-damage", "", ["Pack", *labelled], damage),
        Table("language-credits", "", ["Packs", "Data", "Credit", "Licence"], credits),
    ]


def _people(figures: dict[str, Any] | None) -> list[Cell]:
    if figures is None:
        return ["No labels by people", *[None] * 5]
    return [
        f"{figures['set']}: {figures['texts']}, of which {figures['unnatural']} marked",
        *(f"{figures[each]:.1%}" for each in ("named", "kept", "shuffled")),
        *(
            f"{figures[each]:.2f}" if each in figures else None
            for each in ("auc", "perplexity_auc")
        ),
    ]
