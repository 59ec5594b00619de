"""Keeps the readable rows of Parquet files, in Ray Data: `python example_ray.py IN OUT`."""

import sys

import ray
from readgate.integrations.arrow import VerdictColumns

source, target = sys.argv[1:]
add = VerdictColumns("text", clean=True)
scored = ray.data.read_parquet(source).map_batches(add.__call__, batch_format="pyarrow")
scored.filter(lambda row: row["readgate_route"] == "readable").write_parquet(target)
