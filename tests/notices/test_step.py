"""The shipped model, on texts that it did not learn from."""

from dataclasses import replace

import numpy as np
import pytest

from model_export.bundle.writing import npz_bytes, write_bundle
from stream_app import Scorer
from stream_app.errors import BundleError
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.steps.notices import MODEL_FILE, WEIGHTS_FILE

WALL = (
    "This site and its partners use cookies to measure visits and to personalise advertising. "
    "Click Accept to agree, or open the settings to manage your choices."
)
NOTICES = [
    WALL,
    "Please wait while we verify that you are not a robot. Your browser will continue shortly.",
    "Sorry, we could not find that page. It may have been moved. Please go back to the home page.",
    "The rest of this article is for subscribers. Subscribe today, or log in to continue reading.",
    "You have to sign in before you can view this page. Please enter your email and password.",
    "This app cannot run without JavaScript. Please enable it in your browser and reload.",
    "This domain is parked and may be for sale. Contact the owner to make an offer.",
    "The site is temporarily down for maintenance. We are sorry, and we will be back shortly.",
]
ARTICLE = (
    "The harbour at Whitby silted up during the winter storms, and the fishing fleet could sail "
    "only at high tide. In March the council hired a dredger from Hull, which lifted nine thousand "
    "tonnes of mud in a fortnight. The boats now leave whenever their skippers choose."
)
ORDINARY = [
    "Marie Curie won the Nobel Prize in 1903.",
    "Cookies were devised to let shops remember a basket. Within two years advertisers were using "
    "them to follow readers from site to site, and the first complaints reached Congress.",
    "The first CAPTCHAs showed warped letters that programs could not read. By 2014 a neural "
    "network read them better than people, so the tests moved on to photographs.",
    "Newspapers that built paywalls lost most of their casual readers. The few that prospered "
    "sold financial news, which employers were willing to pay for.",
    f"{WALL}\n{ARTICLE}",
    f"{ARTICLE}\n{NOTICES[3]}",
]


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load()


def outcome(verdict):
    return verdict.route, verdict.score, verdict.rating, verdict.reasons


@pytest.mark.parametrize("text", [*NOTICES, WALL.upper()])
def test_a_notice_gets_its_reason_and_no_score(scorer, text):
    verdict = scorer.score(text)
    assert outcome(verdict) == ("unreadable", None, None, ["notice"])
    assert verdict.language == "en"


@pytest.mark.parametrize("text", ORDINARY)
def test_a_text_about_notices_or_beside_one_passes(scorer, text):
    assert scorer.score(text).route == "readable"


def test_notices_change_nothing_for_the_rest_of_a_batch(scorer):
    mixed = scorer.score_batch(["", WALL, ARTICLE, WALL, ORDINARY[0]], ids="abcde")
    assert mixed[2::2] == scorer.score_batch([ARTICLE, ORDINARY[0]], ids="ce")
    assert [verdict.reasons for verdict in mixed[:2]] == [["empty"], ["notice"]]


@pytest.mark.parametrize("options", [{}, {"clean": True}, {"coherence": True, "explain": True}])
def test_a_page_that_is_only_a_notice(options):
    page = f"<html><body><nav><a href='/'>Home</a></nav><p>{NOTICES[2]}</p></body></html>"
    verdict = Scorer.load(**options).score_record(page)
    assert outcome(verdict) == ("unreadable", None, None, ["notice"])


def test_keep_notices_scores_them():
    assert Scorer.load(keep_notices=True).score(WALL).score > 3


def copy_of_the_bundle(folder, **changes):
    shipped = Bundle.open()
    files = {name: changes.get(name, shipped.read(name)) for name in shipped.manifest.files}
    kept = {name: content for name, content in files.items() if content}
    return write_bundle(folder, kept, replace(shipped.manifest, version="copy")).folder


def test_a_bundle_without_the_model_gives_no_notice(tmp_path):
    folder = copy_of_the_bundle(tmp_path, **{WEIGHTS_FILE: None, MODEL_FILE: None})
    assert Scorer.load(folder).score(WALL).score > 3


def test_weights_of_the_wrong_size_are_named(tmp_path):
    arrays = Bundle.open().arrays(WEIGHTS_FILE) | {"weights": np.zeros(5, np.int8)}
    with pytest.raises(BundleError, match=f"{WEIGHTS_FILE} is malformed"):
        Scorer.load(copy_of_the_bundle(tmp_path, **{WEIGHTS_FILE: npz_bytes(arrays)}))
