"""Rules for the whole suite: repeatable examples, no outside settings, no silent skips in CI."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

# Nothing may depend on the machine's speed or on an earlier run.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")

# Done at import, so that collection, fixtures of any scope and child processes see none of them.
# The cache's place changes no result, and may be the only writable one.
for _name in list(os.environ):
    if _name.startswith("READGATE_") and _name != "READGATE_CACHE_DIR":
        del os.environ[_name]

_IN_CI = os.environ.get("CI", "").lower() in ("true", "1")


def _fail_a_skip_in_ci(report):
    if _IN_CI and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        # kenlm does not compile on Python 3.13.
        if not (sys.version_info >= (3, 13) and "kenlm" in reason.lower()):
            report.outcome = "failed"
            report.longrepr = f"a skip is a failure in CI. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
