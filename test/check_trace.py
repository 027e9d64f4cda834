#!/usr/bin/env python3
"""check_trace.py LOG: the trace is in order, and the counters follow from it."""

import json
import subprocess
import sys
from collections import Counter, defaultdict

MOST_EVENTS = 500_000  # more would take minutes
PREFIXES = {"posix": "POSIX", "stdio": "STDIO", "mpiio": "MPIIO"}
WITH_VARIABLES = {"netcdf": "NETCDF", "pnetcdf": "PNETCDF"}
PREFIXES.update(WITH_VARIABLES)
SIZE_RANGES = """0_100 100_1K 1K_10K 10K_100K 100K_1M 1M_4M 4M_10M 10M_100M 100M_1G
1G_PLUS""".split()  # noqa: SIM905
SIZE_ENDS = [100, 1 << 10, 10 << 10, 100 << 10, 1 << 20, 4 << 20, 10 << 20, 100 << 20, 1 << 30]
DONE = {"read": "READ", "write": "WRITTEN"}
BY_FUNCTION = {
    ("posix", "fsync"): "FSYNCS",
    ("posix", "fdatasync"): "FDSYNCS",
    ("mpiio", "MPI_File_sync"): "SYNCS",
    ("mpiio", "MPI_File_set_view"): "VIEWS",
    ("netcdf", "nc_sync"): "SYNCS",
    ("pnetcdf", "ncmpi_sync"): "SYNCS",
    ("pnetcdf", "ncmpi_wait_all"): "COLL_WAITS",
}


def iosonde(*words):
    return subprocess.run(["iosonde", *words], check=True, capture_output=True).stdout


def check_order(events):
    """Starts never go back, and a call at some depth lies inside the last one above it."""
    previous, stacks = 0, defaultdict(dict)
    for event in events:
        assert previous <= event["start"] <= event["end"], event
        previous = event["start"]
        stack = stacks[event["rank"], event["thread"]]
        stack[event["depth"]] = event
        caller = stack.get(event["depth"] - 1)
        if event["layer"] == "posix" and caller and caller["layer"] == "mpiio":
            assert event["end"] <= caller["end"] + 2e-7, (caller, event)


def count_transfer(counts, event):
    access, size = event["access"], event["bytes"]
    counts[f"BYTES_{DONE[access]}"] += size
    if size and event["offset"] is not None and event["layer"] != "mpiio":
        name = f"MAX_BYTE_{DONE[access]}"
        counts[name] = max(counts[name], event["offset"] + size - 1)
    if event["function"].startswith("inlined_"):
        return
    size_range = SIZE_RANGES[sum(size > end for end in SIZE_ENDS)]
    infix = "" if event["layer"] in ("posix", "stdio") else "_AGG"
    counts[f"SIZE_{access.upper()}{infix}_{size_range}"] += 1
    if event["layer"] != "mpiio":
        counts[f"{access.upper()}S"] += 1


def pooled(name):
    """Past the budget, a directory's record may itself overflow into its mount's."""
    return "<other files>" if name.endswith("<other files>") else name


def recompute(events):
    records = defaultdict(Counter)
    for event in events:
        if event["layer"] not in PREFIXES or not event["file"]:
            continue
        counts = records[PREFIXES[event["layer"]], pooled(event["file"])]
        if event["access"]:
            count_transfer(counts, event)
        if event["errno"]:
            counts["FAILED_CALLS"] += 1
        elif (event["layer"], event["function"]) in BY_FUNCTION:
            counts[BY_FUNCTION[event["layer"], event["function"]]] += 1
    return records


def is_recomputed(name):
    whole = ("READS", "WRITES", "FAILED_CALLS", *BY_FUNCTION.values())
    return name in whole or name.startswith(("BYTES_", "SIZE_", "MAX_BYTE_"))


def logged(log):
    records = defaultdict(Counter)
    for record in json.loads(iosonde("parse", "--format", "json", log))["records"]:
        for counter, value in record["counters"].items():
            prefix, _, name = counter.partition("_")
            if prefix in WITH_VARIABLES.values() and not name.startswith("FILE_BYTES_"):
                name = name.partition("_")[2]
            if prefix in PREFIXES.values() and is_recomputed(name):
                counts = records[prefix, pooled(record["name"])]
                is_extreme = name.startswith("MAX_")
                counts[name] = max(counts[name], value) if is_extreme else counts[name] + value
    return records


def main(log):
    job = json.loads(iosonde("summary", "--json", log))["job"]
    assert job["events"] <= MOST_EVENTS, f"{job['events']} events: does the program spin?"
    events = [json.loads(line) for line in iosonde("trace", "--format", "jsonl", log).splitlines()]
    assert len(events) == job["events"] > 0, (len(events), job)
    assert max(event["end"] for event in events) <= job["seconds"] + 1e-6, job
    check_order(events)
    traced, counted = recompute(events), logged(log)
    wrong = [key for key in {*traced, *counted} if +traced[key] != +counted[key]]
    for key in wrong:
        print(key, "only in trace:", traced[key] - counted[key], file=sys.stderr)
        print(key, "only in log:", counted[key] - traced[key], file=sys.stderr)
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
