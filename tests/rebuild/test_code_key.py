import pytest

from model_export.bundle.code_key import ROOT, code_files, code_key

PROJECT = {
    "kit/__init__.py": "",
    "kit/train.py": "import re\nfrom kit import (\n a,\n b as c,\n)\nfrom .deep import thing\n",
    "kit/a.py": "def late():\n    import kit.fast\n",
    "kit/b.py": 'TABLE = "words.txt"\n',
    "kit/words.txt": "one",
    "kit/deep/__init__.py": "from ..train import *\nthing = 1\n",
    "kit/fast.pyx": "from kit.shared cimport sum, size\n",
    "kit/shared.pxd": 'cdef extern from "kit/lanes.h":\n    pass\n',
    "kit/lanes.h": '#include "kit/deep/types.h"\n',
    "kit/deep/types.h": "",
    "kit/unrelated.py": "",
    "kit/unrelated.txt": "",
}


@pytest.mark.parametrize("name", PROJECT)
def test_a_key_follows_what_the_module_imports_and_nothing_else(tmp_path, name):
    (tmp_path / "kit/deep").mkdir(parents=True)
    for file, source in PROJECT.items():
        (tmp_path / file).write_text(source)
    before = code_key("kit.train", tmp_path)
    (tmp_path / name).write_text(PROJECT[name] + "more = 2\n")
    is_unused = "unrelated" in name or name == "kit/__init__.py"
    assert (code_key("kit.train", tmp_path) == before) == is_unused


def test_a_comment_changes_no_key(tmp_path):
    (tmp_path / "train.py").write_text("rate = 1\n")
    before = code_key("train", tmp_path)
    (tmp_path / "train.py").write_text("# Tuned.\nrate = 1\n")
    assert code_key("train", tmp_path) == before


def test_a_feature_retrains_the_regressor_but_not_the_language_models():
    def needs(module, name):
        return any(path.stem == name for path in code_files(f"model_export.{module}.train"))

    assert needs("readability", "surface")
    assert needs("language", "tokeniser")
    assert not needs("language", "surface")
    assert ROOT / "model_export/data/ratings/extra.tsv" in code_files(
        "model_export.coherence.train"
    )
