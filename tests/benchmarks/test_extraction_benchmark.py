from benchmarks.extraction.counting import Count, Reading, count
from benchmarks.extraction.sets import Case


def test_a_name_counts_once_and_is_true_only_as_whole_words_of_the_gold():
    text = "Ada Moss met ADA MOSS, Ad and Lamnbeth on Monday."
    names = [(0, 8, "PERSON"), (13, 21, "ORG"), (23, 25, "ORG"), (30, 38, "GPE"), (42, 48, "DATE")]
    case, extracted = Case(text, "Ada Moss, of Lambeth"), {"tokens": 11, "names": names}
    assert count(case, Reading(text), extracted) == Count(1, 2, 11)
    assert count(case, Reading(text, [(30, 38)]), extracted) == Count(1, 1, 11)
