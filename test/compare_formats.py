"""Checks that iosonde parse says the same in each format, and that the totals are the sums.

Usage: compare_formats.py LOG [PATH...], where the paths must be among the log's names.
"""

import csv
import io
import json
import os
import re
import subprocess
import sys
from collections import Counter

LOG = sys.argv[1]
SUMMED = re.compile(r"[A-Z]+_(OPENS|READS|WRITES|BYTES_READ|BYTES_WRITTEN)$")


def parse(*options):
    """Decoding is strict, so this also checks that the output is UTF-8."""
    output = subprocess.check_output(["iosonde", "parse", *options, LOG]).decode()
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", output), "a control character"
    return output


def text_lines(*options):
    return [line for line in parse(*options).split("\n") if line and line[0] != "#"]


def csv_rows(*options):
    return list(csv.reader(io.StringIO(parse("--format=csv", *options))))


def json_document(*options):
    text = parse("--format=json", *options)
    assert "</" not in text, "this would end a script element"
    return json.loads(text, parse_float=str, parse_int=str)


def unescaped(name):
    def byte_of(escape):
        return bytes.fromhex(escape[1].decode()) if escape[1] else b"\\"

    return re.sub(rb"\\x(..)|\\\\", byte_of, name.encode())


def as_in_json(name):
    return unescaped(name).decode(errors="backslashreplace")


rows = [line.split("\t") for line in text_lines()]
header = ["module", "rank", "record_id", "counter", "value", "name", "mount", "fs_type"]
assert csv_rows() == [header, *rows]
assert [[*row[:5], *map(as_in_json, row[5:])] for row in rows] == [
    [it["module"], it["rank"], it["id"], *counter, it["name"], it["mount"], it["fs_type"]]
    for it in json_document()["records"]
    for counter in it["counters"].items()
]
assert {os.fsencode(path) for path in sys.argv[2:]} <= {unescaped(row[5]) for row in rows}
assert not any(row[5].startswith(tuple("=+-@")) for row in rows), "a spreadsheet's formula"

totals = dict(line.removeprefix("total_").split(": ") for line in text_lines("--total"))
assert totals == {counter: value for _, counter, value in csv_rows("--total")[1:]}
assert totals == {
    counter: value
    for module in json_document("--total")["totals"].values()
    for counter, value in module.items()
}
sums = Counter()
for row in rows:
    sums[row[3]] += int(row[4]) if SUMMED.match(row[3]) else 0
assert all(int(totals[name]) == sums[name] for name in sums if SUMMED.match(name))
