"""The examples for Spark and Ray Data, each in its local mode and on loopback alone."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pyarrow
import pyarrow.parquet
import pytest

from stream_app import Scorer
from tests.documents.samples import HTML, JUNK, PROSE
from tests.project.checkout import ROOT

pytestmark = pytest.mark.slow

_IN_LOCAL_RAY = """
import ray, runpy, sys
ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=10**8)
runpy.run_path(sys.argv.pop(1))
"""


def check_example(folder, library, command, variables):
    if find_spec(library) is None:
        pytest.skip(f"{library} is not installed")
    pages = pyarrow.table({"id": [1, 2, 3], "text": [None, JUNK, HTML]})
    pyarrow.parquet.write_table(pages, folder / "in.parquet")
    subprocess.run(
        [sys.executable, *command, folder / "in.parquet", folder / "out"],
        cwd=folder,
        env=os.environ | variables,
        check=True,
        timeout=300,
    )
    (row,) = pyarrow.parquet.read_table(folder / "out").to_pylist()
    assert (row["id"], row["readgate_text"]) == (3, PROSE)
    assert row["readgate_score"] == Scorer.load().score(PROSE).score


def test_spark(tmp_path):
    if shutil.which("java") is None:
        pytest.skip("Java is not installed")
    variables = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_SUBMIT_ARGS": "--master local[1] --conf spark.ui.enabled=false pyspark-shell",
    }
    check_example(tmp_path, "pyspark", [ROOT / "docs" / "example_spark.py"], variables)


def test_ray_data(tmp_path):
    # Without this file Ray asks the clouds' metadata addresses where it is, even with reports off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    variables = {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        # On Linux too, this makes Ray take the loopback address and look for no other.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    command = ["-c", _IN_LOCAL_RAY, ROOT / "docs" / "example_ray.py"]
    check_example(tmp_path, "ray", command, variables)
