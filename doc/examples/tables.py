"""Loads a log's CSV into pandas: python3 tables.py job.iosonde"""

import io
import json
import subprocess
import sys

import pandas


def iosonde(*words):
    """Notices go to the standard error. A damaged log raises CalledProcessError."""
    return subprocess.run(["iosonde", *words], stdout=subprocess.PIPE, check=True).stdout


def load(subcommand, log, types, *options):
    text = iosonde(subcommand, "--format", "csv", *options, log)
    # Only an empty field is missing: "NULL" and "NA" may be results or names.
    return pandas.read_csv(io.BytesIO(text), dtype=types, keep_default_na=False, na_values=[""])


def counters(log):
    """A row for each POSIX record, and a column for each counter."""
    rows = load("parse", log, {"record_id": "uint64", "name": str}, "--layer", "posix")
    rows = rows[rows.module == "POSIX"]
    return rows.pivot(index=["name", "record_id", "rank"], columns="counter", values="value")


def events(log):
    """A row for each traced call."""
    calls = load("trace", log, {"file": str, "offset": "UInt64", "result": str, "args": str})
    return calls.assign(seconds=calls.end - calls.start)


def main(log):
    moved = counters(log).reindex(columns=["POSIX_BYTES_READ", "POSIX_BYTES_WRITTEN"])
    print(moved.groupby("name").sum().astype("int64").to_string())
    if json.loads(iosonde("summary", "--json", log))["job"]["events"]:
        sums = {"calls": ("bytes", "size"), "bytes": ("bytes", "sum"), "time": ("seconds", "sum")}
        print(events(log).groupby("function").agg(**sums).to_string())


if __name__ == "__main__":
    main(sys.argv[1])
