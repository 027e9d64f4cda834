"""Holds jobs and diff to what summary says of each log.

Usage: check_archive.py jobs DIR... | diff A B [FILTER...]
"""

import csv
import io
import json
import subprocess
import sys


def output(*words):
    return subprocess.run(["iosonde", *words], stdout=subprocess.PIPE, check=True).stdout.decode()


def check_outline(outline, summary):
    layers = [each for each in summary["layers"] if each["layer"] in ("posix", "stdio")]
    wanted = {key: summary["job"][key] for key in ("ranks", "seconds")}
    for key in ("bytes_read", "bytes_written", "reads", "writes"):
        wanted[key] = sum(each[key] for each in layers)
    wanted["file_count"] = summary["file_count"]
    if "rank_busy_seconds" in summary:
        wanted["io_seconds"] = summary["rank_busy_seconds"]["most"]
    elif "estimated_io_seconds" in summary:
        wanted["io_seconds"] = summary["estimated_io_seconds"]
    assert {key: outline[key] for key in wanted} == wanted, (outline, wanted)


def check_csv(line, row):
    for key, value in row.items():
        if key == "findings":
            assert line[key].split() == [each["id"] for each in value]
        elif key == "notices":
            assert line[key].split() == value
        elif key != "start":
            assert (type(value)(line[key]) if line[key] else "") == ("" if value is None else value)


def check_jobs(*places):
    rows = json.loads(output("jobs", "--json", *places))["jobs"]
    lines = list(csv.DictReader(io.StringIO(output("jobs", "--format", "csv", *places))))
    assert rows and len(rows) == len(lines) == output("jobs", *places).count("\n") - 1
    for row, line in zip(rows, lines):
        summary = json.loads(output("summary", "--json", row["log"]))
        check_outline(row, summary)
        check_csv(line, row)
        for key in ("start", "host", "job_id", "command"):
            assert row[key] == summary["job"][key]
        assert row["notices"] == [each["id"] for each in summary["notices"]]
        findings = [{key: each[key] for key in ("id", "seconds")} for each in summary["findings"]]
        assert row["findings"] == findings


def check_side(diff, side, summary):
    check_outline(diff[side], summary)
    assert diff[side]["notices"] == summary["notices"]
    layers = {each["layer"]: each[side] for each in diff["layers"]}
    for layer in summary["layers"]:
        assert layers[layer["layer"]].items() <= layer.items(), layer
    files = {each[side]["name"]: each[side] for each in diff["files"] if each[side]}
    assert len(files) == summary["file_count"] == sum(bool(each[side]) for each in diff["files"])
    assert all(files[each["name"]] == each for each in summary["files"])
    findings = {each["id"]: each[side] for each in diff["findings"] if each[side]}
    assert findings == {each["id"]: each for each in summary["findings"]}
    for group in (group for group in diff["groups"] if group[side]):
        parts = [f[side] for f in diff["files"] if f["group"] == group["group"] and f[side]]
        assert len(parts) == group[side]["file_count"]
        assert sum(each["bytes_written"] for each in parts) == group[side]["bytes_written"]


def check_diff(a, b, *filters):
    diff = json.loads(output("diff", "--json", *filters, a, b))
    for side, log in (("a", a), ("b", b)):
        check_side(diff, side, json.loads(output("summary", "--json", *filters, log)))
    times = [[f[side]["seconds"] if f[side] else 0 for side in "ab"] for f in diff["files"]]
    changes = [round(abs(first - second), 9) for first, second in times]
    assert changes == sorted(changes, reverse=True)


{"jobs": check_jobs, "diff": check_diff}[sys.argv[1]](*sys.argv[2:])
