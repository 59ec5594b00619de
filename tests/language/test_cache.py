"""A damaged or unwritable cache never changes a score."""

from pathlib import Path

import pytest

from model_export.bundle.writing import npz_bytes
from stream_app.analysis.ngrams.fused import FusedTable
from stream_app.analysis.ngrams.kenlm_engine import arpa_file
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.cache import cache_folder, cached_file
from stream_app.errors import ReadgateError
from tests.language import tiny

CHECKSUM = "0" * 64
DAMAGE = {
    "emptied": lambda content: b"",
    "cut in the header": lambda content: content[:5],
    "cut": lambda content: content[:-16],
    "zeroed": lambda content: bytes(len(content)),
    "first byte changed": lambda content: bytes([content[0] ^ 1]) + content[1:],
    "late byte changed": lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("READGATE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def ngrams(tmp_path):
    path = tmp_path / "ngrams.npz"
    path.write_bytes(npz_bytes(tiny.store(3).to_arrays()))
    return path


def scores_rightly(table):
    found, expected = (Tokeniser(tiny.LEXICON).analyse(tiny.LINES) for _ in range(2))
    table.annotate(found)
    FusedTable.from_store(tiny.store(3)).annotate(expected)
    return found.genre_surprisal.tolist() == expected.genre_surprisal.tolist()


def test_the_table_is_written_once(ngrams, folder):
    FusedTable.cached(ngrams, CHECKSUM)
    (path,) = folder.iterdir()
    written = path.stat().st_ino, path.stat().st_mtime_ns
    assert scores_rightly(FusedTable.cached(ngrams, CHECKSUM))
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == written


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_table_is_rebuilt(ngrams, folder, damage):
    FusedTable.cached(ngrams, CHECKSUM)
    (path,) = folder.iterdir()
    content = path.read_bytes()
    path.write_bytes(DAMAGE[damage](content))
    assert scores_rightly(FusedTable.cached(ngrams, CHECKSUM))
    assert path.read_bytes() == content


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_arpa_file_is_rebuilt(ngrams, damage):
    path = arpa_file(ngrams, CHECKSUM, tiny.LEXICON.words, "base")
    content = path.read_bytes()
    path.write_bytes(DAMAGE[damage](content))
    assert arpa_file(ngrams, CHECKSUM, tiny.LEXICON.words, "base").read_bytes() == content


def test_another_vocabulary_gets_its_own_arpa_file(ngrams):
    words = [word.replace("boat", "ship") for word in tiny.LEXICON.words]
    assert "boat" in arpa_file(ngrams, CHECKSUM, tiny.LEXICON.words, "base").read_text()
    assert "boat" not in arpa_file(ngrams, CHECKSUM, words, "base").read_text()


@pytest.fixture(params=["a file in the way", "no home"])
def unusable_cache(request, folder, monkeypatch):
    def no_home(_):
        raise RuntimeError("Could not determine home directory.")

    # Permissions would not stop root.
    folder.touch()
    if request.param == "no home":
        monkeypatch.delenv("READGATE_CACHE_DIR")
        monkeypatch.setattr(Path, "expanduser", no_home)


@pytest.mark.usefixtures("unusable_cache")
def test_without_a_cache_the_table_is_built_in_memory(ngrams, caplog):
    assert scores_rightly(FusedTable.cached(ngrams, CHECKSUM))
    assert "READGATE_CACHE_DIR" in caplog.text


@pytest.mark.usefixtures("unusable_cache")
def test_without_a_cache_the_kenlm_engine_says_what_to_do(ngrams):
    with pytest.raises(ReadgateError, match="READGATE_CACHE_DIR"):
        arpa_file(ngrams, CHECKSUM, tiny.LEXICON.words, "base")


def test_a_failed_write_leaves_nothing(folder):
    def fill_the_disk(file):
        file.write(b"half")
        raise OSError("no space left")

    with pytest.raises(OSError, match="no space"):
        cached_file("table", fill_the_disk)
    assert not list(folder.iterdir())


def test_the_default_folder_follows_xdg(monkeypatch, tmp_path):
    monkeypatch.delenv("READGATE_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "readgate"
