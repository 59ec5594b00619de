"""The model card's tables of the shipped packs, from the figures in their manifests."""

from typing import Any

from model_export.evaluation.table import Cell, Table
from model_export.packs.measuring import BANDS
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
        caught = _cells(figures["caught"], _DAMAGE, ".0%")
        shares = _cells(rated, ("kept", "caught"), ".0%")
        agreement = _cells(rated, ("pearson", "perplexity_pearson"), ".2f")
        damage.append([code, rated["texts"], *shares, *agreement, *caught])
        for source in manifest.sources:
            users.setdefault(tuple(source.values()), []).append(code)
    people.append(["de, es, nl, pl, ru", *_people(figures["pooled"])])
    credits: list[list[Cell]] = [[" ".join(codes), *source] for source, codes in users.items()]
    judged = ["Judged by people", "Named", "Kept", "Shuffled caught", "Marked caught", "AUC"]
    labelled = ["Passages", "Kept", "Caught", "r", "Perplexity's r", *map(str.title, _DAMAGE)]
    bands = [f"Rated {low}" + f" or {high}" * (high > low) for low, high in BANDS]
    scale: list[list[Cell]] = [
        [name, *(f"{mean:.2f}; {kept:.0%} of {count}" for count, mean, kept in cells)]
        for name, cells in figures["scale"]
    ]
    return [
        Table("languages", "", ["Pack", *judged, "Perplexity's AUC"], people),
        Table("language-damage", "", ["Pack", *labelled], damage),
        Table("language-scale", "", ["Model", *bands], scale),
        Table("language-credits", "", ["Packs", "Data", "Credit", "Licence"], credits),
    ]


def _people(figures: dict[str, Any] | None) -> list[Cell]:
    if figures is None:
        return ["No labels by people", *[None] * 6]
    return [
        f"{figures['set']}: {figures['texts']}, of which {figures['unnatural']} marked",
        *_cells(figures, ("named", "kept", "shuffled", "caught"), ".1%"),
        *_cells(figures, ("auc", "perplexity_auc"), ".2f"),
    ]


def _cells(figures: dict[str, Any], names: tuple[str, ...], form: str) -> list[Cell]:
    return [format(figures[name], form) if name in figures else None for name in names]
