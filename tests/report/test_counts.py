from stream_app import Scorer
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
