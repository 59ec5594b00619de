import pytest

from stream_app import ReadgateError, Scorer, Verdict
from stream_app.features import screening
from stream_app.scoring.routes import REASONS, Routes

ROUTES = Routes.parse(["layout=tables", " DE = german", "garbled=ocr", "salad=tables", "de=late"])


@pytest.mark.parametrize(
    ("route", "reasons", "language", "place"),
    [
        ("unreadable", ["garbled"], "en", "ocr"),
        ("unreadable", ["garbled", "layout"], "en", "tables"),
        ("unreadable", ["not_english"], "de", None),
        ("readable", [], "de", "german"),
        ("readable", ["layout"], "en", None),
        ("readable", [], None, None),
        ("dead_letter", ["layout"], "de", None),
    ],
)
def test_the_first_rule_that_matches_wins(route, reasons, language, place):
    assert ROUTES.match(Verdict(0, route, None, None, reasons, "v1", language=language)) == place


def test_each_place_is_listed_once():
    assert ROUTES.targets == ("tables", "german", "ocr", "late")


@pytest.mark.parametrize(
    ("pair", "complaint"),
    [
        ("layout", "takes KEY=TOPIC"),
        ("layout=", "takes KEY=TOPIC"),
        ("=tables", "takes KEY=TOPIC"),
        ("layuot=tables", "did you mean 'layout'"),
        ("german=x", "ISO 639-1"),
        ("jp=x", "ISO 639-1"),
        ("invalid_json=x", "or a reason: empty, "),
    ],
)
def test_a_wrong_rule_is_explained(pair, complaint):
    with pytest.raises(ReadgateError, match=complaint):
        Routes.parse([pair])


def test_every_reason_is_a_key():
    assert {*Scorer.load().manifest.defects, *filter(None, screening.REASONS)} <= set(REASONS)
