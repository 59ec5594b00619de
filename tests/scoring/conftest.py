import pytest

from stream_app import Scorer


@pytest.fixture(scope="session")
def scorer():
    return Scorer.load()


@pytest.fixture(scope="session")
def thorough():
    """With every optional field of the fast profile."""
    return Scorer.load(explain=True, salvage=True, features=True, coherence=True)
