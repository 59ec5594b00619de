"""Prometheus' own tool replays incidents against the alert rules."""

import shutil
import subprocess

import pytest
import yaml

from tests.streaming.harness import ROOT, require

pytestmark = pytest.mark.slow

_RULES = yaml.safe_load((ROOT / "k8s/components/monitoring/alerts.yaml").read_text())["spec"]
_ANSWER = "readgate_brokers_answer{}"
_RESETS = 'readgate_offset_resets_total{cause="expired"}'
_READABLE, _UNREADABLE, _DEAD = (
    f'readgate_documents_total{{route="{route}"}}'
    for route in ("readable", "unreadable", "dead_letter")
)
_HEALTHY = {"readgate_model_info{}": "1x120", _ANSWER: "1x120", _READABLE: "0+100x120"}

# A sample every 30 s: "1x9" is ten ones, "0+5x9" rises by five, and "_x9" is nine missed scrapes.
INCIDENTS = {
    "nothing": ({}, 40, None),
    "a broker restarts": ({_ANSWER: "1x9 0 1x20"}, 8, None),
    "an outage": ({_ANSWER: "1x9 0x20"}, 8, "ReadgateBrokersSilent"),
    "an outage that restarts the pod": ({_ANSWER: "1x9 0x3 1 0x9"}, 8, "ReadgateBrokersSilent"),
    "no worker": ({"readgate_model_info{}": "1x9 stale"}, 11, "ReadgateAbsent"),
    "stuck between restarts": (
        {"readgate_seconds_without_progress{}": " ".join(["0+30x5"] * 5)},
        12,
        "ReadgateStuck",
    ),
    "a reset": ({_RESETS: "0x59 1x60"}, 31, "ReadgateOffsetReset"),
    "a reset before the first scrape": ({_RESETS: "_x60 1x60"}, 31, "ReadgateOffsetReset"),
    "a reset long ago": ({_RESETS: "1x120"}, 31, None),
    "a backlog": ({"readgate_lag{}": "9000x120"}, 30, "ReadgateFallingBehind"),
    "a changed format": ({_DEAD: "0+10x120"}, 30, "ReadgateDeadLetters"),
    "a wrong threshold": ({_UNREADABLE: "0+2000x120"}, 40, "ReadgateRejectsNearlyAll"),
    "failures": ({"readgate_failures_total{}": "0+1x120"}, 15, "ReadgateRepeatedFailures"),
}


@pytest.mark.parametrize(("series", "minute", "alert"), INCIDENTS.values(), ids=INCIDENTS)
def test_an_incident_fires_its_alert_and_no_other(series, minute, alert, tmp_path):
    require([] if shutil.which("promtool") else ["promtool"], "Trying the alerts")
    firing = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": f"{minute}m",
        "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}] if alert else [],
    }
    samples = [{"series": name, "values": each} for name, each in (_HEALTHY | series).items()]
    test = {"interval": "30s", "input_series": samples, "promql_expr_test": [firing]}
    (tmp_path / "rules.yaml").write_text(yaml.dump(_RULES))
    (tmp_path / "test.yaml").write_text(yaml.dump({"rule_files": ["rules.yaml"], "tests": [test]}))
    command = ["promtool", "test", "rules", tmp_path / "test.yaml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_alert_has_an_incident():
    alerts = {rule["alert"] for group in _RULES["groups"] for rule in group["rules"]}
    assert alerts == {alert for _, _, alert in INCIDENTS.values() if alert}
