"""One scorer serves threads and process pools."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from stream_app import Scorer
from tests.scoring.prose import FOREIGN, GOOD, MENU, MORE

BATCHES = [[GOOD * count, MENU, "", FOREIGN["German"], MORE][count % 3 :] for count in range(1, 25)]


def test_threads(thorough):
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(thorough.score_batch, BATCHES))
    assert verdicts == list(map(thorough.score_batch, BATCHES))


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["spawn", "fork"])
@pytest.mark.slow
def test_process_pools_keep_the_settings(method):
    scorer = Scorer.load(threshold=4.9, explain=True)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        verdicts = list(pool.map(scorer.score_batch, BATCHES[:4]))
    assert verdicts == list(map(scorer.score_batch, BATCHES[:4]))


def test_a_pickle_keeps_the_rules_that_were_read(tmp_path):
    (sites := tmp_path / "sites.toml").write_text('["a.example"]\nthreshold = 5')
    record = {"url": "https://a.example/", "text": GOOD}
    strict = pickle.dumps(Scorer.load(sites=sites))
    sites.write_text('["a.example"]\nthreshold = 1')
    mild = pickle.dumps(Scorer.load(sites=sites))
    sites.unlink()
    routes = [pickle.loads(each).score_record(record).route for each in (strict, mild)]
    assert routes == ["unreadable", "readable"]


def test_a_pickle_holds_no_model(scorer):
    assert len(pickle.dumps(scorer)) < 1000
