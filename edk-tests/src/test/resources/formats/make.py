"""Writes the same two rows in each format of this folder. It needs pyarrow, and zip, bzip2, xz and zstd."""

import os
import subprocess

import pyarrow
import pyarrow.orc
import pyarrow.parquet

ROWS = [("k", "n"), ("a", 1), ("b", 2)]
CSV = "".join(f"{k},{n}\n" for k, n in ROWS).encode()
TABLE = pyarrow.table({"k": ["a", "b"], "n": [1, 2]})

os.chdir(os.path.dirname(os.path.abspath(__file__)))
for program, extension in (("bzip2", "bz2"), ("xz", "xz"), ("zstd", "zst")):
    with open(f"rows.csv.{extension}", "wb") as out:
        # In two pieces, as parallel compressors write.
        for piece in (CSV[:6], CSV[6:]):
            out.write(subprocess.run([program, "-c"], input=piece, stdout=subprocess.PIPE, check=True).stdout)
with open("rows.csv.lz4", "wb") as out:
    out.write(pyarrow.compress(CSV, codec="lz4", asbytes=True))
with open("rows.csv", "wb") as out:
    out.write(CSV)
pyarrow.parquet.write_table(TABLE, "rows.parquet")
for archive, names in (("csv.zip", ["rows.csv"]), ("parquet.zip", ["rows.parquet"]), ("two.zip", ["rows.csv", "rows.parquet"])):
    subprocess.run(["zip", "-qX", "-FS", archive, *names], check=True)
os.remove("rows.csv")
os.remove("rows.parquet")

pyarrow.orc.write_table(TABLE, "rows.orc")
