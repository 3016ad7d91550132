"""Writes the Parquet files beside it, with pyarrow, pandas and polars. Run it in this folder."""

import datetime as dt
import uuid
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq


def arrow(name, columns, **options):
    pq.write_table(pa.table(columns), name + ".parquet", store_schema=False, **options)


NANOS = 1710495000123456000
DAY = dt.date(2024, 1, 1)

arrow("scalars", {
    "nanos": pa.array([NANOS], pa.timestamp("ns")),
    "utc_nanos": pa.array([NANOS], pa.timestamp("ns", "UTC")),
    "millis": pa.array([NANOS // 10**6], pa.timestamp("ms")),
    "id": pa.array([uuid.UUID(int=255).bytes], pa.uuid()),
    "json": pa.array(['{"a": 1.10}'], pa.json_()),
    "u8": pa.array([255], pa.uint8()),
    "u32": pa.array([2**32 - 1], pa.uint32()),
    "u64": pa.array([2**64 - 1], pa.uint64()),
    "half": pa.array([1.5], pa.float16()),
    "single": pa.array([0.1], pa.float32()),
    "zero": [-0.0],
    "bare": ["é".encode()],
    "clock": [dt.time(9, 30)],
    "nothing": pa.nulls(1),
})
arrow("nested", {
    "codes": [["1.10", "1.1"]],
    "weights": [[1.0, None]],
    "prices": pa.array([[Decimal("12345678901234567890.125")]], pa.list_(pa.decimal128(30, 3))),
    "owner": [{"id": "42", "on": "yes", "since": "2024-01-01", "days": [DAY]}],
    "stock": pa.array([[(10, "007"), (9, "1")]], pa.map_(pa.int32(), pa.string())),
    "none": pa.array([[]], pa.list_(pa.int64())),
    "grid": [[[{"n": 2**53 + 1}], []]],
})
arrow("twins", {"a": [1], "A": [2], "A_1": [3], "inner": [{"b": 4, "B": 5}]})
WIDE = Decimal("1234567890123456.78")
arrow("unreadable", {
    "n": [1, 2],
    "wide": pa.array([WIDE] * 2, pa.decimal256(40, 2)),
    "photo": [b"ok", b"\xff\xd8"],
    "inner": pa.array([{"n": 3, "wide": WIDE, "photo": b"\xff"}] * 2,
                      pa.struct({"n": pa.int64(), "wide": pa.decimal256(40, 2), "photo": pa.binary()})),
    "fine": pa.array([NANOS, NANOS + 1], pa.timestamp("ns")),
    "utc_fine": pa.array([NANOS, NANOS + 1], pa.timestamp("ns", "UTC")),
})
FAR = {"day": pa.array([0, 3_000_000], pa.date32()), "days": pa.array([[0], [-800_000]], pa.list_(pa.date32())), "n": [1, None]}
arrow("far", FAR)
arrow("far-without-statistics", FAR, write_statistics=False)

pd.DataFrame({
    "city": pd.Categorical(["Oslo", "007"]),
    "n": pd.array([1, None], "Int64"),
    "at": pd.to_datetime([NANOS, 0]).tz_localize("UTC").tz_convert("Europe/Oslo"),
}).to_parquet("pandas.parquet")
pl.DataFrame({
    "city": pl.Series(["Oslo", "007"], dtype=pl.Enum(["Oslo", "007"])),
    "pair": pl.Series([[1, 2], [3, 4]], dtype=pl.Array(pl.UInt32, 2)),
    "sale": [{"day": DAY, "amount": Decimal("1.50")}, None],
}).write_parquet("polars.parquet")

NOON = [1_719_835_200_000_000]  # 2024-07-01T12:00
arrow("noon-local", {"time": pa.array(NOON, pa.timestamp("us"))})
arrow("noon-instant", {"time": pa.array(NOON, pa.timestamp("us", "UTC"))})
arrow("noon-int96", {"time": pa.array(NOON, pa.timestamp("us", "UTC"))}, use_deprecated_int96_timestamps=True)
