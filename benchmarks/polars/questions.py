"""The ten group-by questions on Polars' lazy API. It stores the source and each answer as Parquet, as a deploy does."""

import os
import sys

import polars as pl

data, folder = sys.argv[1:]
os.makedirs(folder, exist_ok=True)
schema = {name: pl.String for name in ("id1", "id2", "id3")}
schema |= {name: pl.Int64 for name in ("id4", "id5", "id6", "v1", "v2")} | {"v3": pl.Float64}
pl.scan_csv(data, schema=schema).sink_parquet(f"{folder}/source.parquet", compression="snappy")

x = pl.scan_parquet(f"{folder}/source.parquet")
v1, v2, v3 = pl.col("v1"), pl.col("v2"), pl.col("v3")
questions = [
    x.group_by("id1").agg(v1.sum()),
    x.group_by("id1", "id2").agg(v1.sum()),
    x.group_by("id3").agg(v1.sum(), v3.mean()),
    x.group_by("id4").agg(v1.mean(), v2.mean(), v3.mean()),
    x.group_by("id6").agg(v1.sum(), v2.sum(), v3.sum()),
    x.group_by("id4", "id5").agg(v1=v3.quantile(0.5, "higher"), v2=v3.std()),
    x.group_by("id3").agg(v1=v1.max() - v2.min()),
    x.group_by("id6").agg(v3.top_k(2)).explode("v3"),
    x.group_by("id2", "id4").agg(v1=pl.corr("v1", "v2") ** 2),
    x.group_by("id1", "id2", "id3", "id4", "id5", "id6").agg(v3.sum(), v1=pl.len()),
]
for number, question in enumerate(questions, 1):
    question.sink_parquet(f"{folder}/q{number}.parquet", compression="snappy")
