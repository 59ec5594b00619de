"""Rules for the whole suite: repeatable, offline, quick unless marked, no silent skips in CI."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.damage.thesaurus import write_thesaurus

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

# No library may report home or fetch anything. The last keeps parallel tests to a core each.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    HF_DATASETS_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
    OMP_NUM_THREADS="1",
)

# These start a broker or a browser, or run kustomize.
_SLOW_FIXTURES = {
    *("kafka", "secured", "embedded_site", "either_site"),
    *("browser", "firefox", "build"),
}


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        default=os.environ.get("CI", "").lower() in ("true", "1"),
        help="count a skip as a failure (the default when CI is true)",
    )


@pytest.fixture(scope="session", autouse=True)
def _small_thesaurus(tmp_path_factory):
    path = write_thesaurus(tmp_path_factory.mktemp("thesaurus") / "small.dat")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MYTHES_THESAURUS", str(path))
        yield


@pytest.fixture
def lmplz():
    # Imported here, so that the variables above are set first.
    from model_export.language.lmplz import find_lmplz
    from stream_app import ReadgateError

    try:
        find_lmplz()
    except ReadgateError as error:
        pytest.skip(str(error))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def _fail_a_skip(report, config):
    if config.getoption("--no-skips") and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        # kenlm does not compile on Python 3.13 or later.
        if not (sys.version_info >= (3, 13) and "kenlm" in reason.lower()):
            report.outcome = "failed"
            report.longrepr = f"a skip is a failure in CI. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_a_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _fail_a_skip((yield), collector.config)
