from pathlib import Path

import pytest

from stream_app.corpus import batches


@pytest.fixture
def input_folder(tmp_path, monkeypatch):
    """An empty `in` in the working folder. Each record is a batch, so a run can stop after any."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batches, "_BATCH_RECORDS", 1)
    Path("in").mkdir()
