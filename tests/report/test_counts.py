from itertools import pairwise

from stream_app import Scorer, Verdict
from stream_app.documents import MessageReader, read_files
from stream_app.pages.boilerplate import Reason
from stream_app.pages.choosing import SECOND_COPY
from stream_app.pages.source import FURNITURE
from stream_app.report import examples, hosts
from stream_app.report.cleaned_page import ROOM, kept_and_cut
from stream_app.report.cuts import PAGES_A_LIST, Cuts
from stream_app.report.legend import MEANINGS
from stream_app.report.survey import Finding, Survey
from stream_app.scoring.options import Options
from stream_app.scoring.routes import REASONS
from stream_app.scoring.verdict import CutBlock, KeptBlock
from tests.documents.samples import FIRST, PROSE, SECOND
from tests.files_cli.running import write_lines


def verdict(url=None, score=4.0, **fields):
    return Verdict(0, "readable", score, 4, [], "m", url=url, **fields)


def cleaned(*blocks, **fields):
    """Each block is a text, and its reason if it was cut."""
    result = verdict(text="", kept_blocks=[], cut_blocks=[], **fields)
    for at, (text, reason) in enumerate(blocks):
        if reason:
            result.cut_blocks.append(CutBlock(at, at + 1, text, reason))
        else:
            start = len(result.text)
            result.text += f"{text}\n"
            result.kept_blocks.append(KeptBlock(start, start + len(text), at, at + 1, "item", 1))
    return result


def test_the_worst_host_of_each_threshold_is_found_among_thousands():
    counted = hosts.Hosts()
    for number in range(3000):
        counted.add(Finding(verdict(f"https://{number}.example/"), 0, {"notice": 0}))
    for _ in range(50):
        counted.add(Finding(verdict("https://www.late.example/"), 1, {"salad": 1}))
    lower, higher = counted.worst(2)
    assert lower[0] == ("0.example", 1, 1, [("notice", 1)])
    assert higher[0] == ("late.example", 50, 50, [("salad", 50)])
    assert not counted.forgot_some


def test_among_too_many_hosts_the_smallest_are_forgotten(monkeypatch):
    monkeypatch.setattr(hosts, "MAX_ENTRIES", 100)
    counted = hosts.Hosts()
    for number in range(5000):
        name = number if number % 10 else "large"
        counted.add(Finding(verdict(f"https://{name}.example/"), 0, {}))
    assert counted.worst(1)[0][0] == ("large.example", 500, 500, [])
    assert counted.forgot_some
    assert len(counted._hosts) <= 100


def test_a_large_host_that_loses_half_ranks_above_one_emptied_page():
    counted = hosts.Hosts()
    counted.add(Finding(cleaned(("Menu", "boilerplate"), url="a.example", kept_share=0), 0, {}))
    counted.add(Finding(cleaned(url="blank.example", kept_share=0), 0, {}))
    for share in [0.4, 0.6] * 20:
        counted.add(Finding(cleaned(("Story", None), url="b.example", kept_share=share), 1, {}))
    assert [
        (host["name"], host["pages"], round(host["keptShare"], 6), host["emptied"])
        for host in counted.least_kept()
    ] == [("b.example", 40, 0.5, 0), ("a.example", 1, 0, 1)]


def test_a_long_run_keeps_the_examples_at_both_ends_of_each_bar(monkeypatch):
    monkeypatch.setattr(examples, "MAX_EXAMPLES", 8)
    kept = examples.Examples()
    for number in range(200):
        score = number * 37 % 200
        for _ in range(3):  # Copies must not take the room.
            kept.add(Finding(verdict(score=score, text=str(score)), score // 100, {}))
    scores = [each["score"] for each in kept.shown(Scorer.load(explain=True))]
    assert scores == [0, 1, 98, 99, 100, 101, 198, 199]


def test_one_host_does_not_crowd_the_others_out_of_the_most_cut_pages():
    cuts = Cuts()
    for number, host in enumerate(["a"] * 100 + ["b", "c"]):
        share = number / 200
        page = cleaned(("Menu", "notice"), ("Story", None), url=f"{host}.example", kept_share=share)
        cuts.add(Finding(page, 1, {}))
    shown = cuts.shown()
    shares = [page["keptShare"] for page in shown["pages"]["readable"]]
    assert shares == [*(number / 200 for number in range(PAGES_A_LIST - 2)), 0.5, 0.505]
    assert (shown["counts"]["readable"], shown["tokensCut"]) == (102, [("notice", 102)])


def test_kept_and_cut_blocks_come_in_the_order_of_the_page():
    blocks = ("Home", "boilerplate"), ("One.", None), ("Two.", None), ("Ok?", "notice")
    assert kept_and_cut(cleaned(*blocks))["runs"] == [
        ("boilerplate", [("Home", None, 0)]),
        (None, [("One.", "item", 0), ("Two.", "item", 0)]),
        ("notice", [("Ok?", None, 0)]),
    ]


def test_a_long_page_gives_its_room_to_the_cuts_and_counts_the_rest():
    page = kept_and_cut(cleaned(("word " * 100_000, None), ("the last cut " * 100, "salad")))
    (_, [(kept, _, left_out)]), (_, cut) = page["runs"]
    assert cut == [("the last cut " * 100, None, 0)]
    assert len(kept.split()) + left_out == 100_000
    assert page["wordsLeftOut"] == left_out > 0


def test_a_page_of_countless_blocks_stays_within_its_room():
    page = kept_and_cut(cleaned(*[("a", None), ("b", "salad")] * 20_000))
    blocks = [block for _, run in page["runs"] for block in run]
    assert len(blocks) < ROOM / 10
    assert sum(len(text) for text, _, _ in blocks) + page["wordsLeftOut"] == 40_000
    assert all(one[0] != other[0] for one, other in pairwise(page["runs"]))


def test_scripts_without_spaces_count_as_they_do_in_the_kept_share():
    page, cuts = (
        cleaned(("他说：“渡船，每天两班。”", "notice"), ("The ferry 渡船每天两班", None)),
        Cuts(),
    )
    cuts.add(Finding(page, 1, {}))
    assert (cuts.shown()["tokensCut"], cuts.shown()["tokensLeft"]) == ([("notice", 9)], 5)
    assert kept_and_cut(cleaned(("他说：渡船，每天两班。", "notice")))["wordsCut"] == [
        ("notice", 4)
    ]


def test_a_higher_threshold_takes_its_reasons_from_what_was_scored(tmp_path, monkeypatch):
    names = "".join(f"<li>{name} Lee" for name in ("Ann", "Bo", "Cy", "Di", "Ed"))
    page = {"url": "https://a.example/", "html": f"<main><p>{FIRST}<ul>{names}</ul><p>{SECOND}"}
    (tmp_path / "sites.toml").write_text('["a.example"]\nkeep = ["main"]')
    survey, judged = Survey(Options(clean=True, sites=tmp_path / "sites.toml")), []

    def score_batch(scorer, texts, score=Scorer.score_batch):
        judged.extend(texts)
        return score(scorer, texts)

    monkeypatch.setattr(Scorer, "score_batch", score_batch)
    records = read_files([write_lines(tmp_path / "a.jsonl", [page])], MessageReader())
    (finding,) = survey.findings(records, 1)
    assert "Ann Lee" in finding.verdict.text
    assert judged == [PROSE]


def test_the_legend_covers_every_reason():
    cuts = [reason.name.lower() for reason in Reason if reason != Reason.SHOWN]
    reasons = {*REASONS, *Scorer.load().manifest.defects, *cuts, SECOND_COPY, FURNITURE}
    assert reasons - MEANINGS.keys() == set(), "add these to stream_app/report/legend.py"
