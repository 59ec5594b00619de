"""Keeps the readable rows of Parquet files, in Spark: `spark-submit example_spark.py IN OUT`."""

import sys

from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType
from readgate.integrations.arrow import VerdictColumns

source, target = sys.argv[1:]
pages = SparkSession.builder.getOrCreate().read.parquet(source)
add = VerdictColumns("text", clean=True)
schema = StructType([*pages.schema, *from_arrow_schema(add.schema)])
scored = pages.mapInArrow(lambda batches: map(add, batches), schema)
scored.where("readgate_route = 'readable'").write.parquet(target)
