import pytest

from stream_app.documents import MessageReader, read_files


@pytest.fixture
def records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, file_type=None, encoding=None, **settings):
        (tmp_path / name).write_bytes(content)
        return read_files([name], MessageReader(**settings), file_type, encoding=encoding)

    return read
