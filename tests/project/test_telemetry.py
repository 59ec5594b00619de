"""onnxruntime reads ORT_DISABLE_TELEMETRY once, as it loads, so it must be set by then."""

import re
import subprocess
import sys

import pytest

from tests.project.checkout import ROOT

_IMPORT = re.compile(r"^(?:import|from) onnxruntime\b", re.MULTILINE)
_IMPORTERS = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("stream_app", "model_export")
    for path in (ROOT / package).rglob("*.py")
    if _IMPORT.search(path.read_text(encoding="utf-8"))
)

# It stops short of loading the library, so even a failing test sends nothing.
_AT_FIRST_IMPORT = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
__import__(sys.argv[1])
"""


def setting_at_first_import(module):
    command = [sys.executable, "-c", _AT_FIRST_IMPORT, module]
    return subprocess.check_output(command, cwd=ROOT, text=True).strip()


@pytest.mark.parametrize("module", ["readgate", *_IMPORTERS])
def test_telemetry_is_off_in_serving_and_training(module, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    assert setting_at_first_import(module) == "1"


def test_the_users_own_choice_stands(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    assert setting_at_first_import("readgate") == "0"


# A stand-in for the library, since the real one would start its uploader.
_AFTER_ONNXRUNTIME = """
import sys, types

sys.modules["onnxruntime"] = types.SimpleNamespace(disable_telemetry_events=lambda: print("off"))
import readgate
"""


@pytest.mark.parametrize(("choice", "printed"), [(None, "off"), ("1", "off"), ("0", "")])
def test_events_stop_where_onnxruntime_was_imported_first(choice, printed, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    if choice:
        monkeypatch.setenv("ORT_DISABLE_TELEMETRY", choice)
    command = [sys.executable, "-c", _AFTER_ONNXRUNTIME]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == printed
