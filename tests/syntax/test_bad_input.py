import numpy as np
import pytest

from stream_app.analysis.syntax.annotator import ErrorFinder, Syntax
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import BundleError
from stream_app.features.grammar import GrammarFeatures
from stream_app.features.syntax import SyntaxFeatures


def load(arrays, lexicon):
    return Syntax(arrays, lexicon), ErrorFinder(arrays, lexicon), SyntaxFeatures(arrays)


def test_every_array_is_checked(shipped):
    lexicon, arrays = shipped
    for name, array in arrays.items():
        others = {key: value for key, value in arrays.items() if key != name}
        for damaged in ({}, {name: array[:-1]}, {name: array.astype(np.int32)}):
            with pytest.raises(BundleError, match=name):
                load(others | damaged, lexicon)


@pytest.mark.parametrize("name", ["word_classes", "word_kinds", "sure_tags", "word_traits"])
def test_an_index_out_of_range_is_refused(shipped, name):
    lexicon, arrays = shipped
    damaged = arrays[name].copy()
    damaged[-1] = np.iinfo(damaged.dtype).max
    with pytest.raises(BundleError, match=f"{name}.*holds .* expected 0 to"):
        load(arrays | {name: damaged}, lexicon)


@pytest.mark.parametrize(
    ("ranges", "extra"), [([0, 2], 0), ([-1, 1], 0), ([0, 0], 0), ([0, 1], -1)]
)
def test_features_stay_inside_their_arrays(shipped, annotate, ranges, extra):
    for group in (SyntaxFeatures(shipped[1]), GrammarFeatures()):
        out = np.zeros((1, len(group.names) + extra), np.float32)
        with pytest.raises(ValueError, match="expected ranges"):
            group.fill(annotate(["One sentence."]), np.array([ranges], np.int32), out)


def test_a_sentence_longer_than_a_block_is_judged_to_its_end(shipped):
    lexicon, arrays = shipped
    analysis = Tokeniser(lexicon).analyse_tokenised([[["we", "ran", "and"] * 500]])
    for stage in load(arrays, lexicon)[:2]:
        stage.annotate(analysis)
    assert analysis.tokens["tag"].all()
    assert np.count_nonzero(analysis.tokens["error_odds"][-30:]) > 15


def test_a_subclass_of_str_is_read_like_any_text(annotate):
    assert annotate([np.str_("It was surprsing.")]).tokens["error"].any()
