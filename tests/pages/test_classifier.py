"""The block model's compiled network and choices, against their plain reference."""

import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, repeat
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from model_export.content.example import blocks_of
from stream_app.documents import Document
from stream_app.pages.choosing import visible_text
from stream_app.pages.classifier import SIZES, BlockModel, page_probabilities
from stream_app.pages.features.context import NAMES, inputs
from stream_app.pages.features.description import Description
from tests.pages.test_features import MARKUP, WORDS, documents
from tests.pages.texts import NOTICES
from tests.reference import block_choice as reference
from tests.scoring.prose import GOOD, MORE, PARAGRAPHS

INPUTS, DENSE, STATE, HEAD = SIZES
_RANDOM = np.random.default_rng(0)
NETWORK = {
    name: _RANDOM.normal(0, 0.2, shape).astype(np.float32)
    for name, shape in {
        "dense": (INPUTS, DENSE),
        "dense_bias": DENSE,
        "encoder": (DENSE, 6 * STATE + HEAD),
        "encoder_bias": 6 * STATE + HEAD,
        "recurrent": (2, STATE, 3 * STATE + HEAD),
        "output": HEAD,
        "output_bias": 1,
    }.items()
}
NETWORK["output_bias"] += 1.5  # About half of the blocks then stay.
AS_LISTS = {name: array.tolist() for name, array in NETWORK.items()}
TUNING = {
    "highest_threshold": 0.7,
    "slope": 0.5,
    "lowest_threshold": 0.4,
    "whole_share": 0.6,
    "whole_threshold": 0.45,
    "whole_prose": 0.7,
    "notice_score": -0.5,
    "notice_words": 4,
    "teaser_words": 30,
    "list_weight": 0.6,
}
SWITCHED_OFF = {"PAYWALL": "no such words", "MOST_WORDS_A_LINE": 0}
MODEL = BlockModel(WORDS, MARKUP, AS_LISTS, TUNING)


def some_rows(count, scale=1):
    """Half of the inputs are 0, so that many are as in the row before."""
    random = np.random.default_rng(count)
    shape = count, len(NAMES)
    return (random.normal(0, scale, shape) * random.integers(2, size=shape)).astype(np.float32)


@pytest.mark.parametrize("scale", [0.3, 10])
@pytest.mark.parametrize("count", [1, 2, 13, 600])
def test_the_network_is_that_of_the_reference(count, scale):
    rows = some_rows(count, scale)
    expected = reference.probabilities(NETWORK, rows)
    np.testing.assert_allclose(page_probabilities(AS_LISTS, rows), expected, atol=3e-4)


@pytest.mark.slow
def test_the_network_is_the_one_that_is_trained():
    from model_export.content.network import logits_of

    rows = some_rows(20)
    weights = NETWORK | {"dense": NETWORK["dense"][: len(NAMES)]}
    logits = np.ravel(logits_of(weights, rows[:, None], np.ones((len(rows), 1), np.float32)))
    expected = reference.logistic(logits)
    np.testing.assert_allclose(page_probabilities(AS_LISTS, rows), expected, atol=3e-4)


def some_page(random):
    """It has enough lists, tables, menus, notices and teasers to reach each rule."""
    sentences, names = f"{GOOD} {MORE}".split(". "), random.sample(GOOD.split(), 2)

    def several(form):
        return "".join(form.format(random.choice(sentences)[:30]) for _ in range(5))

    parts = [
        *(f"<p>{each}</p>" for each in [*PARAGRAPHS, MORE, *NOTICES.values()]),
        "".join(f"<p>{each}</p>" for each in PARAGRAPHS * 3),
        f"<h2>{random.choice(sentences)[:20]}</h2>",
        f"<p>{random.choice(sentences)[:40]}…</p><p>{NOTICES['paywall']}</p>",
        f"<ul>{several('<li>{}')}</ul>",
        f"<ul>{several('<li><a href=/>{}</a>')}</ul>",
        several("Ann, {}.<br>") * random.choice([1, 2]),
        f"<div class=cookie-modal><p>{MORE}</p></div>",
        "<h3 id=consent-dialog>The Consent Dialog</h3>",
        f"<table><caption>Tides</caption><tr><th>Day<th>Time{several('<tr><td>{}<td>9')}</table>",
    ]
    chosen = random.choices(parts, k=random.choice([2, 3, 12]))
    markup = "".join(f"<div class={random.choice(GOOD.split())}>{each}</div>" for each in chosen)
    markup = re.sub("<(p|li)>", lambda tag: f"<{tag[1]} class={random.choice(names)}>", markup)
    if random.random() >= 0.7:
        return Document(None, visible_text(Document(None, markup, form="html")))
    if random.random() < 0.5:
        markup = markup.replace("h2>", "h1>").replace("-modal>", "-modal><h1>Tides</h1>")
    return Document(None, markup, form="html")


def reference_reasons(blocks, tables, network, tuning, reads_all=False):
    rows, words, is_judged = inputs(Description(blocks, *tables))
    is_judged |= reads_all
    chances = np.array(page_probabilities(network, rows[is_judged]))[np.cumsum(is_judged) - 1]
    return reference.reasons(blocks, rows, words, chances, tuning)


def expected_reasons(page, tuning=TUNING, reads_all=False):
    return reference_reasons(blocks_of(page), (WORDS, MARKUP), AS_LISTS, tuning, reads_all)


def check_last_page(batch):
    choice = MODEL.choose(blocks_of(*batch), True)[-1]
    expected = expected_reasons(batch[-1])
    assert choice.has_content == (not expected.all())
    assert list(choice.reasons) == list(expected * choice.has_content)
    assert choice.visible_words == inputs(Description(blocks_of(batch[-1]))).words.sum()


@settings(max_examples=60)
@given(st.lists(documents, min_size=1, max_size=3))
def test_each_page_is_decided_on_as_in_the_reference(batch):
    assume(len(blocks_of(batch[-1])) > 1)
    check_last_page(batch)


@pytest.fixture(scope="module")
def pages():
    drawn = [some_page(Random(seed)) for seed in range(400)]
    return [page for page in drawn if len(blocks_of(page)) > 1]


def test_pages_of_many_parts_are_decided_on_as_in_the_reference(pages):
    for pair in pairwise([pages[-1], *pages]):
        check_last_page(pair)


@pytest.mark.parametrize("rule", [*TUNING, "skipping", *SWITCHED_OFF])
def test_each_rule_changes_one_of_those_pages(pages, rule, monkeypatch):
    def changes(page):
        with monkeypatch.context() as patch:
            if rule in SWITCHED_OFF:
                patch.setattr(reference, rule, SWITCHED_OFF[rule])
            without = expected_reasons(page, TUNING | {rule: 0}, reads_all=rule == "skipping")
        return (without != expected_reasons(page)).any()

    assert any(map(changes, pages))


def test_threads_share_a_model(pages):
    batches = [blocks_of(*pages[first::4]) for first in range(4)] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(MODEL.choose, batches, repeat(True)))
    assert together == [MODEL.choose(batch, True) for batch in batches]


@pytest.mark.parametrize("name", NETWORK)
def test_weights_of_another_shape_are_refused(name):
    with pytest.raises(IndexError):
        BlockModel(WORDS, MARKUP, AS_LISTS | {name: AS_LISTS[name] * 2}, TUNING)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_each_processor_gets_the_same_bits_and_a_lack_of_memory_can_be_caught(tmp_path):
    source, program = Path(__file__).with_name("network.cpp"), tmp_path / "network"
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-O2", "-ffp-contract=off", source]
    outputs = set()
    for flags in [], ["-DPORTABLE"]:
        subprocess.run([*command, *flags, "-I", source.parents[2], "-o", program], check=True)
        outputs.add(subprocess.check_output([program]))
    (output,) = outputs
    assert len(set(output.splitlines())) > 500
    assert output.endswith(b"out of memory\n")
