"""Checks an anonymised log against the one that it was made from.

Usage: check_anonymous.py OLD NEW MARKER...        no marker or id is left, and all else is
       check_anonymous.py --unpack LOG             prints the contents of its chunks
       check_anonymous.py --plant OLD NEW MARKER   NEW is OLD as a later version might write it
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True

from read_log import (  # noqa: E402
    END,
    JOB,
    RECORDS,
    SCHEMA,
    assembled,
    chunks,
    read_records,
    read_schema,
)

ID_COUNTER = re.compile("REC_ID$|RENAMED_FROM$")


def output(*words):
    return subprocess.run(["iosonde", *words], capture_output=True, check=True).stdout


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


class Log:
    def __init__(self, path):
        self.records = json.loads(output("parse", "--format=json", path))["records"]
        self.summary = json.loads(output("summary", "--json", path))
        has_trace = self.summary["job"]["events"]
        lines = output("trace", "--format=jsonl", path).splitlines() if has_trace else []
        self.events = [json.loads(line) for line in lines]
        self.ids = {it["name"]: int(it["id"]) for it in self.records}
        self.figures = {}
        for record in self.records:
            self.figures.setdefault(record["name"], Counter())[figures_of(record)] += 1


def figures_of(record):
    counters = {key: it for key, it in record["counters"].items() if not ID_COUNTER.search(key)}
    return json.dumps([record["module"], record["rank"], counters], sort_keys=True)


def check_secrets(old, new, contents, markers):
    shown = json.dumps([new.records, new.summary, new.events]).encode()
    for marker in map(os.fsencode, markers):
        assert marker not in contents and marker not in shown, marker
    for name, number in old.ids.items():
        if name in new.ids:
            assert re.fullmatch(r"<[^/]*>|heatmap:.*|MPI_\w+|/(<\w+ files>)?|", name), name
            continue
        for form in varint(number), str(number).encode(), number.to_bytes(8, "little"):
            assert form not in contents and form not in shown, name


def check_order(parts):
    """It must follow from what the log shows anyway."""
    modules = read_schema(parts[1][2])
    keys = []
    for contents in (contents for kind, _, contents in parts if kind == RECORDS):
        for record in read_records(contents, modules):
            rows = (row.name.lstrip(".") for row in record.module.rows if row.unit == "timestamp")
            time = next((record.values[name] for name in rows if name in record.values), 0)
            keys.append((modules.index(record.module), record.rank, time))
    assert keys == sorted(keys)


def check_records(old, new):
    def by_name(log):
        return Counter(tuple(sorted(figures.items())) for figures in log.figures.values())

    def links(log):
        return Counter(
            (key, tuple(sorted(log.figures.get(names.get(int(value)), {}))))
            for names in [{number: name for name, number in log.ids.items()}]
            for record in log.records
            for key, value in record["counters"].items()
            if ID_COUNTER.search(key) and int(value)
        )

    def mount_depths(log):
        return Counter((it["mount"].count("/"), len(it["mount"]) == 1) for it in log.records)

    assert by_name(old) == by_name(new)
    assert links(old) == links(new)
    assert mount_depths(old) == mount_depths(new)


def check_summary(old, new):
    def findings(log):
        return sorted((it["id"], round(it["seconds"], 6)) for it in log.summary["findings"])

    def notices(log):
        return [notice["id"] for notice in log.summary["notices"]]

    assert old.summary["layers"] == new.summary["layers"]
    assert findings(old) == findings(new) and notices(old) == notices(new)
    for key, value in old.summary.items():
        assert not isinstance(value, list) or len(value) == len(new.summary[key]), key


def check_events(old, new):
    aliases = {}
    assert len(old.events) == len(new.events)
    for before, after in zip(old.events, new.events):
        for key in before.keys() - {"file", "args", "result"}:
            assert before[key] == after[key], (key, before, after)
        assert before["args"].keys() == after["args"].keys()
        assert aliases.setdefault(before["file"], after["file"]) == after["file"]
    assert len(set(aliases.values())) == len(aliases)
    for name, alias in aliases.items():
        assert old.figures.get(name) == new.figures.get(alias), (name, alias)
        assert not name or len(name) > 2000 or name.count("/") == alias.count("/"), (name, alias)


def plant(old, new, marker):
    data, secret = Path(old).read_bytes(), marker.encode()
    parts = [(kind, contents) for kind, _, contents in chunks(data) if kind != END]
    job = re.sub(rb"\0(host|version|layers_off)=", rb"\0\1=" + secret, parts[0][1])
    schema = parts[1][1] + b"later\t" + secret + b"\n"
    schema = schema.replace(b"\tRENAME_SOURCES\t", b"\t" + secret.upper() + b"\t")
    schema += b"module\t%s\t%s\tnone\n" % (secret.upper(), secret.upper())
    later = [(JOB, job + b"later=" + secret + b"\0"), (SCHEMA, schema), (999, secret)]
    records = [(kind, contents) for kind, contents in parts if kind == RECORDS]
    Path(new).write_bytes(assembled(data[:16], later + records))


def main(old_path, new_path, *markers):
    old, new = Log(old_path), Log(new_path)
    parts = list(chunks(Path(new_path).read_bytes()))
    check_secrets(old, new, b"".join(contents for _, _, contents in parts), markers)
    check_order(parts)
    check_records(old, new)
    check_summary(old, new)
    check_events(old, new)


if sys.argv[1] == "--plant":
    plant(*sys.argv[2:])
elif sys.argv[1] == "--unpack":
    sys.stdout.buffer.writelines(part[2] for part in chunks(Path(sys.argv[2]).read_bytes()))
else:
    main(*sys.argv[1:])
