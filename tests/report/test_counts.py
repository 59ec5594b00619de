from stream_app import Scorer, Verdict
from stream_app.documents import Document
from stream_app.report.cuts import Cuts, kept_and_cut
from stream_app.report.excerpts import shortened
from stream_app.report.hosts import Hosts
from stream_app.report.legend import MEANINGS
from stream_app.scoring.routes import REASONS


def test_the_worst_host_of_each_threshold_is_found_among_thousands():
    hosts = Hosts()
    for number in range(3000):
        hosts.add(f"https://{number}.example/", passes=0)
    for _ in range(50):
        hosts.add("https://www.late.example/", passes=1)
    lower, higher = hosts.worst(2)
    assert (lower[0], higher[0]) == (("0.example", 1, 1), ("late.example", 50, 50))


def test_the_legend_covers_every_reason():
    assert {*REASONS, *Scorer.load().manifest.defects} <= MEANINGS.keys()


def test_a_shortened_text_says_how_much_is_missing():
    assert (
        shortened("one two " + "word " * 1500 + "the end", 9)
        == "one two [1,500 more words] the end"
    )


def test_what_lies_between_the_kept_blocks_was_cut():
    verdict = Verdict(0, "readable", 4.0, 4, [], "m", text="One.\nTwo.\nThree.")
    verdict.kept_blocks = [(0, 4, 5, 9), (5, 9, 10, 14), (10, 16, 19, 25)]
    assert kept_and_cut(verdict, Document(0, "Menu\nOne.\nTwo.\nAds\nThree.\n")) == [
        ("Menu", "cut"),
        ("One. Two.", None),
        ("Ads", "cut"),
        ("Three.", None),
    ]


def test_the_menus_of_a_page_count_as_cut_even_if_they_repeat_its_heading():
    page = Document(0, "<nav>Ferry</nav><p>Shop</p><h1>Ferry</h1><p>It sails.</p>", form="html")
    verdict = Verdict(0, "readable", 4.0, 4, [], "m", text="Ferry\n\nIt sails.")
    verdict.kept_blocks = [(0, 5, 31, 36), (7, 16, 44, 53)]
    assert kept_and_cut(verdict, page) == [("Ferry Shop", "cut"), ("Ferry It sails.", None)]
    cuts = Cuts()
    cuts.add(verdict, page, passes=1)
    assert (cuts.tokens_before, cuts.tokens_left[1]) == (6, 4)
