"""A second reader of logs, which uses only what doc/log-format.md says.

Usage: read_log.py LOG. It compares what it reads with what iosonde parse prints.
"""

import bz2
import errno
import io
import json
import struct
import subprocess
import sys
import zlib
from collections import namedtuple
from pathlib import Path

JOB, SCHEMA, RECORDS, END, EVENTS = 1, 2, 3, 4, 5
CHUNK_HEADER = struct.Struct("<4sHHIIiiQQII")
MASK = 2**64 - 1
KEYED_KINDS = ("histogram", "shapes", "top")
GOLDEN = 0x9E3779B97F4A7C15
SIZE_RANGES = "0_100 100_1K 1K_10K 10K_100K 100K_1M 1M_4M 4M_10M 10M_100M 100M_1G 1G_PLUS"

Module = namedtuple("Module", "label prefix rows")
Row = namedtuple("Row", "name kind unit argument")
Record = namedtuple("Record", "module rank name mount fs_type values owners spread")


class Cursor(io.BytesIO):
    def number(self):
        value = shift = 0
        while (byte := self.read(1)[0]) >= 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def difference(self):
        value = self.number()
        return value >> 1 ^ -(value & 1)

    def string(self):
        return b"".join(iter(lambda: self.read(1), b"\0")).decode()

    def text(self, last):
        kept = self.number()
        return last[:kept] + self.read(self.number())


def chunks(data):
    """Yields each chunk's kind, offset and contents."""
    assert struct.unpack("<8sII", data[:16]) == (b"\x89IOSONDE", 1, zlib.crc32(data[:12]))
    offset = 16
    while offset < len(data):
        marker, kind, codec, size, raw_size, *_, payload_crc, crc = CHUNK_HEADER.unpack_from(
            data, offset
        )
        payload = data[offset + 48 : offset + 48 + size]
        assert marker == b"\x89CHK" and crc == zlib.crc32(data[offset : offset + 44])
        assert payload_crc == zlib.crc32(payload)
        contents = (bytes, zlib.decompress, bz2.decompress)[codec](payload)
        assert len(contents) == raw_size
        yield kind, offset, contents
        offset += 48 + size
    assert kind == END and contents == struct.pack("<Q", offset - 48 - size)


def assembled(header, parts):
    """A log with sound checksums, whatever its chunks hold."""
    log = header
    for kind, contents in [*parts, (END, None)]:
        payload = struct.pack("<Q", len(log)) if kind == END else contents
        sizes = len(payload), len(payload)
        fields = b"\x89CHK", kind, 0, *sizes, -1, 2**31 - 1, 0, 0, zlib.crc32(payload), 0
        start = CHUNK_HEADER.pack(*fields)[:-4]
        log += start + struct.pack("<I", zlib.crc32(start)) + payload
    return log


def read_schema(text):
    modules = []
    for word, *columns in (line.split("\t") for line in text.decode().splitlines()):
        if word == "module":
            modules.append(Module(*columns[:2], []))
        elif word == "row":
            modules[-1].rows.append(Row(*columns[:4]))
    return modules


def read_entries(body):
    entries, key = {}, 0
    for _ in range(body.number()):
        key += body.number()
        entries[key] = body.number()
    return entries


def read_counters(body, module, time):
    values, owners, index = {}, {}, -1
    while step := body.number():
        index += step
        row = module.rows[index]
        name = row.name.lstrip(".")
        if row.kind in KEYED_KINDS:
            values[name] = read_entries(body)
        elif row.unit == "timestamp":
            values[name] = time = time + body.difference()
        else:
            values[name] = body.number()
        if row.kind in ("min", "max") and row.argument:
            owners[row.argument] = body.number()
    return values, owners


def read_records(contents, modules):
    cursor, rank, time, fs_type, name = Cursor(contents), 0, 0, b"", b""
    while cursor.tell() < len(contents):
        module, _flags = modules[cursor.number()], cursor.number()
        rank += cursor.difference()
        mount_size = cursor.number()
        fs_type, name = cursor.text(fs_type), cursor.text(name)
        time += cursor.difference()
        body = Cursor(cursor.read(cursor.number()))
        values, owners = read_counters(body, module, time)
        spread = rank == -1 and [
            *(body.number() for _ in range(7)),
            *struct.unpack("<4d", body.read(32)),
        ]
        yield Record(module, rank, name, name[:mount_size], fs_type, values, owners, spread)


def record_id(name):
    def mix(word):
        return word * GOLDEN & MASK ^ word * GOLDEN >> 64

    state = GOLDEN + len(name) & MASK
    for word in [*(name[at : at + 8] for at in range(0, len(name) - 8, 8)), name[-8:]]:
        state = mix(state ^ int.from_bytes(word, "little"))
    return mix(state)


def keyed_counters(row, entries):
    if row.kind == "top":
        best = sorted(((count, key) for key, count in entries.items() if key), reverse=True)
        for place, (count, key) in enumerate(best[:4], 1):
            yield f"{row.name}{place}_{row.name}", key
            yield f"{row.name}{place}_COUNT", count
    elif row.kind == "shapes":
        counts = ((count, key) for key, count in entries.items() if key and key % 16 == 0)
        parts = ["ACCESS", *(f"{part}_D{n}" for part in ("LENGTH", "STRIDE") for n in range(1, 6))]
        for place, (_, key) in enumerate(sorted(counts, reverse=True)[:4], 1):
            for word, part in enumerate(["COUNT", *parts]):
                yield f"ACCESS{place}_{part}", entries.get(key + word, 0)
    elif row.argument != "time":
        spell = {
            "size": SIZE_RANGES.split().__getitem__,
            "errno": errno.errorcode.get,
            "alignment": lambda key: 1 << key,
        }.get(row.argument, int)
        yield from ((row.name.replace("%", str(spell(key))), entries[key]) for key in entries)


def counters(record, start_ns):
    """Yields names and values, in the units that are printed."""
    yield from record.owners.items()
    for row in (row for row in record.module.rows if row.name[0] != "."):
        value = record.values.get(row.name, 0)
        if row.kind == "formula":
            signed = ((term[0] == "-", term.lstrip("-")) for term in row.argument.split())
            value = max(0, sum((-1) ** minus * record.values.get(it, 0) for minus, it in signed))
        if row.kind in KEYED_KINDS:
            yield from keyed_counters(row, value or {})
        elif row.unit == "timestamp":
            yield row.name, max(0, value * 1000 - start_ns) / 1e9
        elif row.kind in ("sum", "min", "max", "formula"):
            yield row.name, value / 1e9 if row.unit == "duration" else value
    if record.spread:
        yield "RANKS", record.spread[0]
        yield "SLOWEST_RANK_BYTES", record.spread[6]
        yield "F_VARIANCE_RANK_BYTES", record.spread[10] / record.spread[0]


def main(log):
    parts = list(chunks(Path(log).read_bytes()))
    assert [kind for kind, _, _ in parts[:2]] == [JOB, SCHEMA]
    job = dict(fact.split("=", 1) for fact in parts[0][2].decode().split("\0")[:-1])
    modules = read_schema(parts[1][2])
    printed = json.loads(subprocess.check_output(["iosonde", "parse", "--format=json", log]))
    assert job["command"] == printed["job"]["command"]
    theirs = {(it["module"], it["rank"], int(it["id"])): it for it in printed["records"]}
    assert theirs
    for contents in (contents for kind, _, contents in parts if kind == RECORDS):
        for record in read_records(contents, modules):
            their = theirs.pop((record.module.label, record.rank, record_id(record.name)))
            assert their["name"] == record.name.decode()
            assert their["mount"] == (record.mount.decode() or "UNKNOWN")
            assert their["fs_type"] == (record.fs_type.decode() or "UNKNOWN")
            for name, value in counters(record, int(job["start_ns"])):
                key = f"{record.module.prefix}_{name}"
                is_optional = record.module.label == "HEATMAP"  # it leaves out totals that it lacks
                shown = their["counters"].get(key, 0) if is_optional else their["counters"][key]
                assert abs(shown - value) < 1e-6, (record.name, name, shown, value)
    assert not theirs


if __name__ == "__main__":
    main(sys.argv[1])
