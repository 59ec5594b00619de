"""The block model's network, and what is decided from its probabilities, for one page."""

import re
from itertools import pairwise

import numpy as np

from stream_app.pages.boilerplate import Reason
from stream_app.pages.features.context import NAMES
from stream_app.pages.page import KINDS
from tests.reference import boilerplate

PAYWALL = r"(?i)subscri(ber|ption)|unlimited|(continue|keep) reading|to (read|unlock)"
LINE_GAP, FEWEST_LINES, MOST_WORDS_A_LINE = 1, 8, 12


def logistic(values):
    return (1 + np.tanh(values / 2)) / 2


def states(inputs, weights):
    state = np.zeros(len(weights))
    for given in inputs.reshape(-1, 3, len(state)):
        recalled = (state @ weights).reshape(3, -1)
        update, reset = logistic(given[:2] + recalled[:2])
        state = update * state + (1 - update) * np.tanh(given[2] + reset * recalled[2])
        yield state


def probabilities(network, rows):
    units = np.maximum(rows @ network["dense"][: rows.shape[1]] + network["dense_bias"], 0)
    encoded, gates = units @ network["encoder"], 3 * network["recurrent"].shape[1]
    *directions, head = np.split(encoded + network["encoder_bias"], [gates, 2 * gates], axis=1)
    for way, given, weights in zip((1, -1), directions, network["recurrent"], strict=True):
        head += np.array([*states(given[::way], weights[:, :gates])])[::way] @ weights[:, gates:]
    return logistic(np.maximum(head, 0) @ network["output"] + network["output_bias"])


def pooled(chances, kinds, groups, words, list_weight):
    result = chances.copy()
    groups = groups * np.isin(kinds, ("row", "item", "caption"))
    for group in set(groups) - {0}:
        inside = groups == group
        weights = np.where(kinds == "caption", 1e-6, np.sqrt(words + 1))[inside]
        pull = 1 if "row" in kinds[inside] else list_weight * (kinds[inside] == "item")
        result[inside] += pull * (np.average(chances[inside], weights=weights) - chances[inside])
    return result


def lines_pooled(chances, blocks, words):
    records, result = blocks.as_records()["blocks"], chances.copy()
    starts = [
        at
        for at, (before, block) in enumerate(pairwise(records), 1)
        if block["gap"] != LINE_GAP
        or KINDS[block["setting"]["kind"]] != "paragraph"
        or block["setting"]["element"] != before["setting"]["element"]
    ]
    for run in np.split(np.arange(len(records)), starts):
        if len(run) >= FEWEST_LINES and words[run].mean() <= MOST_WORDS_A_LINE:
            mean = np.average(chances[run], weights=np.sqrt(words[run] + 1))
            result[run] = np.maximum(chances[run], mean)
    return result


def reasons(blocks, rows, words, chances, tuning):
    column = dict(zip(NAMES, rows.T, strict=True))
    kinds, groups, _ = blocks.settings()
    kinds = np.array(KINDS)[kinds]
    sure = words @ chances**4 / (words @ chances**3 + 1e-12)
    threshold = tuning["highest_threshold"] - tuning["slope"] * (1 - sure)
    chances = pooled(chances, kinds, groups, words, tuning["list_weight"])
    is_notice = column["notice_score"] > tuning["notice_score"]
    if column["is_html"].any():
        chances = np.where(is_notice, chances, lines_pooled(chances, blocks, words))
    kept = chances >= max(threshold, tuning["lowest_threshold"])
    has_prose = column["prose"] > np.float32(tuning["whole_prose"])
    is_prose = has_prose & ~is_notice
    is_plain = not (column["is_html"] + column["is_markdown"]).any()
    if is_plain and words[kept | is_prose].sum() > tuning["whole_share"] * words.sum():
        kept = is_prose | (chances >= tuning["whole_threshold"])
    is_notice &= (words > tuning["notice_words"]) & ~kept
    if not is_plain:
        dialogs = boilerplate.dialogs(blocks, column, words * has_prose, kept)
        kept, is_notice = kept & ~dialogs, is_notice | dialogs
        kept &= ~boilerplate.captions(blocks, column, words, words * has_prose, kept)
        kept &= ~boilerplate.menus(blocks, column, words, words * has_prose, kept)
    if words[kept].sum() < min(tuning["teaser_words"], words[is_notice].sum()):
        asks_to_pay = any(re.search(PAYWALL, each) for each in np.array(blocks.texts())[is_notice])
        if all(kinds[kept] == "heading") or (asks_to_pay and column["ends_ellipsis"][kept].any()):
            kept[:] = False
    return np.select([kept, is_notice], [Reason.SHOWN, Reason.NOTICE], Reason.BOILERPLATE)
