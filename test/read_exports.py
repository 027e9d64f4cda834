"""Reads an export as its viewer does, and compares it with `iosonde trace --format csv`.

Usage: read_exports.py FORMAT PATH LOG [FILTER...]
Prints the number of messages that have both ends. Their sizes must agree, so in a job where no two
have the same size, this also shows that each send is tied to its own receive.
"""

import csv
import gzip
import io
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

ROUNDING_NS = 55


def output(*words):
    done = subprocess.run(words, capture_output=True, check=False)
    return done.stdout.decode(), done.stderr.decode()


def read_calls(log, filters):
    calls = list(
        csv.DictReader(io.StringIO(output("iosonde", "trace", "--format=csv", *filters, log)[0]))
    )
    for call in calls:
        call.update({key: int(call[key]) for key in ("rank", "thread", "bytes")})
        call.update({key: int(Decimal(call[key]) * 10**9) for key in ("start", "end")})
        named = re.match(r'name="((?:\\.|[^"\\])*)"', call["args"])
        is_named = named and call["layer"] == "user"
        call["title"] = unescaped(named[1]) if is_named else call["function"].encode()
    return calls


def unescaped(text):
    def byte(match):
        return bytes.fromhex(match[1][1:].decode()) if len(match[1]) == 3 else match[1]

    return re.sub(rb"\\(x..|.)", byte, text.encode())


def as_in_json(name):
    return name.decode(errors="backslashreplace")


def same_times(found, expected, slack):
    """Each is a list of (key, time)."""
    assert Counter(key for key, _ in found) == Counter(key for key, _ in expected), (
        Counter(key for key, _ in found) - Counter(key for key, _ in expected),
        Counter(key for key, _ in expected) - Counter(key for key, _ in found),
    )
    for ours, theirs in zip(sorted(found), sorted(expected)):
        assert abs(ours[1] - theirs[1]) <= slack, (ours, theirs)


def both_times(key, start, end):
    return [((*key, "start"), start), ((*key, "end"), end)]


def paired(sends, receives):
    assert Counter(sends) == Counter(receives), (Counter(sends) - Counter(receives)).most_common(3)
    return len(sends)


# ---- Perfetto


def check_nesting(slices):
    ends = []
    for event in slices:
        while ends and ends[-1] <= event["ts"] and ends[-1] < event["end"]:
            ends.pop()
        assert not ends or event["end"] <= ends[-1], event
        ends.append(event["end"])


def count_flows(events, slices):
    sizes = defaultdict(set)
    for event in slices:
        call, place = event["args"]["call"], (event["pid"], event["tid"])
        received = call.get("received", 0)
        sent = event["args"].get("bytes", 0) - received
        sizes["s", place, event["ts"]].add((event["pid"], call.get("to"), sent))
        for moment in (event["end"] - 1, event["end"]):
            sizes["f", place, moment].add((call.get("from"), event["pid"], received))
    flows = defaultdict(dict)
    for event in events:
        if event["ph"] in "sf":
            assert event["ph"] not in flows[event["id"]]
            flows[event["id"]][event["ph"]] = sizes[
                event["ph"], (event["pid"], event["tid"]), event["ts"]
            ]
    assert all(ends["s"] & ends["f"] for ends in flows.values())
    return len(flows)


def check_bandwidth(events, calls):
    """Each rank's counters, summed over time, are the bytes of its calls."""
    moved, last, expected = Counter(), {}, Counter()
    for event in events:
        if event["ph"] == "C" and "bytes/s" in event["args"]:
            layer = event["name"].split()[0].replace("-", "").lower()
            then, rate = last.get((event["pid"], event["name"]), (0, 0))
            moved[event["pid"], layer] += float(rate) * (event["ts"] - then) / 1e9
            last[event["pid"], event["name"]] = event["ts"], event["args"]["bytes/s"]
    assert not any(rate for _, rate in last.values())
    for call in calls:
        if call["layer"] not in ("mpi", "user"):
            expected[call["rank"], call["layer"]] += call["bytes"]
    assert all(abs(moved[key] - size) <= size / 1000 for key, size in expected.items()), moved


def read_perfetto(path, calls, is_cut):
    events = json.loads(path.read_bytes(), parse_float=Decimal)["traceEvents"]
    threads, processes, tracks, found, expected = {}, set(), defaultdict(list), [], []
    for event in events:
        event["ts"] = int(event.get("ts", 0) * 1000)
        event["end"] = event["ts"] + int(event.get("dur", 0) * 1000)
        if event["ph"] == "M" and event["name"] == "thread_name":
            threads[event["pid"], event["tid"]] = re.findall(r"\d+", event["args"]["name"])
        elif event["ph"] == "M" and event["name"] == "process_name":
            processes.add(event["pid"])
        elif event["ph"] in "Xi" and event["cat"] not in ("phase", "notice"):
            tracks[event["pid"], event["tid"]].append(event)
    slices = [event for track in tracks.values() for event in track]
    for track in tracks.values():
        check_nesting(track)
    for event in slices:
        assert event["pid"] in processes
        args, thread = event["args"], int(threads[event["pid"], event["tid"]][0])
        is_note = "text" in args["call"] and "name" not in args["call"] and event["cat"] == "user"
        what = event["cat"], "note" if is_note else event["name"], args.get("file", "")
        key = event["pid"], thread, *what, str(args.get("offset", "")), args.get("bytes", 0)
        found += both_times(key, event["ts"], event["end"])
    for call in calls:
        name = as_in_json(call["title"]).replace("bracketed_note", "note")
        what = call["layer"], name, as_in_json(unescaped(call["file"]))
        key = call["rank"], call["thread"], *what, call["offset"], call["bytes"]
        expected += both_times(key, call["start"], call["end"])
    same_times(found, expected, ROUNDING_NS)
    if not is_cut:
        check_bandwidth(events, calls)
    return count_flows(events, slices)


# ---- Projections

FIELD_COUNTS = {1: 7, 2: 12, 3: 12, 7: 1, 13: 5, 26: 2, 27: 2, 28: 2, 29: 4, 98: 5, 99: 5}
TIME_PLACES = {1: 2, 2: 2, 3: 2, 7: 0, 13: 1, 26: 1, 27: 1, 28: 0, 29: 0, 98: 1, 99: 1}


def read_sts(path):
    lines = path.read_text("ascii").splitlines()
    assert lines[:2] == ["PROJECTIONS_ID", "VERSION 7.0"] and lines[-1] == "END"
    rows = defaultdict(list)
    for line in lines:
        rows[line.partition(" ")[0]].append(line.partition(" ")[2])
    for kind, total in ("CHARE", "CHARES"), ("ENTRY", "EPS"), ("EVENT", "EVENTS"):
        assert rows[f"TOTAL_{total}"] == [str(len(rows[kind]))]
    chares = dict(row.split(" ") for row in rows["CHARE"])
    entries = {int(w[1]): (chares[w[3]], w[2]) for w in map(str.split, rows["ENTRY"])}
    events = {int(row.split(" ")[0]): unescaped(row.partition(" ")[2]) for row in rows["EVENT"]}
    assert list(entries) == list(range(len(entries)))
    return int(rows["PROCESSORS"][0]), entries, events


def read_records(path):
    lines = gzip.decompress(path.read_bytes()).decode("ascii").split("\n")
    assert lines[:2] == ["PROJECTIONS-RECORD 0", "6 0"] and lines[-2][:2] == "7 " and not lines[-1]
    now = 0
    for line in lines[2:-1]:
        kind = int(line.partition(" ")[0])
        words = line.split(" ", FIELD_COUNTS[kind] + 1)[1:]
        text = words.pop() if kind in (28, 29) else None
        fields = [int(word) for word in words]
        assert len(fields) == FIELD_COUNTS[kind], line
        assert text is None or (len(text) == fields[-1] and "<EP" not in text), line
        assert fields[TIME_PLACES[kind]] >= now, line
        now = fields[TIME_PLACES[kind]]
        yield kind, now, fields, text


class Processor:
    def __init__(self, rank, path, entries, events):
        self.begins, self.ends, self.sends, self.receives = set(), set(), [], []
        self.pieces, self.marks, self.bytes = [], [], 0
        running, brackets = None, {}
        for kind, now, fields, _ in read_records(path):
            if kind == 1:
                self.sends.append((fields[4], fields[3], fields[1], fields[5]))
            elif kind == 2:
                assert not running
                running = fields
            elif kind == 3:
                assert running[1] == fields[1]
                self.add_piece(entries[fields[1]], running, now)
                running = None
            elif kind == 98:
                assert brackets.setdefault((fields[0], fields[4]), fields) is fields
            elif kind == 99:
                self.marks.append((events[fields[0]], brackets.pop((fields[0], fields[4]))[1], now))
            elif kind in (13, 29):
                end = fields[1] if kind == 29 else now
                self.marks.append((events[fields[0 if kind == 13 else 2]], now, end))
            assert kind not in (13, 98, 99) or fields[3] == rank
        assert not running and not brackets

    def add_piece(self, entry, fields, end):
        if entry == ("mpi", "message"):
            self.receives.append((fields[4], fields[3], fields[1], fields[5]))
        else:
            self.begins.add((entry, fields[2]))
            self.ends.add((entry, end))
            self.pieces.append((fields[2], end))
            self.bytes += fields[5]


def take_near(marks, call):
    for start in {(call["start"] + off) // 1000 for off in (-ROUNDING_NS, ROUNDING_NS)}:
        for end in {(call["end"] + off) // 1000 for off in (-ROUNDING_NS, ROUNDING_NS)}:
            if marks[call["title"], start, end]:
                return True
    return False


def is_near(moments, entry, ns):
    return any((entry, (ns + off) // 1000) in moments for off in (-ROUNDING_NS, ROUNDING_NS))


def check_processor(processor, calls):
    marks = Counter(processor.marks)
    shown = [c for c in calls if c["function"] not in ("note", "data", "memory", "phase")]
    for call in shown:
        entry = call["layer"], call["function"]
        is_entry = is_near(processor.begins, entry, call["start"])
        is_entry = is_entry and is_near(processor.ends, entry, call["end"])
        assert is_entry or take_near(marks, call), call
    if len(processor.marks) == sum(call["layer"] == "user" for call in shown):
        assert processor.bytes == sum(call["bytes"] for call in calls if call["layer"] != "mpi")
        outer = [c for c in shown if c["layer"] != "user"]
        assert len(outer) <= len(processor.pieces) <= 2 * len(outer) + len(processor.receives)


def read_projections(path, calls, _):
    [sts] = path.glob("*.sts")
    count, entries, events = read_sts(sts)
    by_rank, sends, receives = defaultdict(list), [], []
    for call in calls:
        by_rank[call["rank"]].append(call)
    assert len(list(path.iterdir())) == max(len(by_rank), 1) + 1
    for rank, own in by_rank.items():
        assert rank < count
        processor = Processor(rank, sts.with_suffix(f".{rank}.log.gz"), entries, events)
        check_processor(processor, own)
        sends += processor.sends
        receives += processor.receives
    assert len({send[:2] for send in sends}) == len(sends)
    return paired(sends, receives)


# ---- OTF2, through otf2-print


class Otf2:
    def __init__(self):
        self.stacks, self.times, self.found = defaultdict(list), Counter(), []
        self.moved, self.handles, self.operations = Counter(), set(), set()
        self.requests, self.sends, self.receives = set(), [], []

    def add(self, kind, location, time, rest):
        rank = location & 0xFFFFFFFF
        values = dict(re.findall(r"(\w[\w ]*): (\d+)", rest))
        assert time >= self.times[location]
        self.times[location] = time
        if kind in ("ENTER", "LEAVE"):
            self.add_region(kind, location, time, unescaped(re.search('"(.*)" <', rest)[1]))
            return
        assert self.stacks[location]
        if kind.startswith("IO_"):
            self.add_io(kind, rank, values, re.findall(r'Handle: ".*?" <(\d+)>', rest))
        elif kind.startswith(("MPI_", "NON_BLOCKING_")):
            self.add_mpi(kind, rank, values, rest)

    def add_region(self, kind, location, time, name):
        if kind == "ENTER":
            self.stacks[location].append((name, time))
        else:
            entered, start = self.stacks[location].pop()
            assert entered == name
            self.found += both_times((location & 0xFFFFFFFF, name), start, time)

    def add_io(self, kind, rank, values, handles):
        if kind in ("IO_CREATE_HANDLE", "IO_DUPLICATE_HANDLE"):
            assert handles[-1] not in self.handles
            self.handles.add(handles[-1])
        elif kind == "IO_DESTROY_HANDLE":
            self.handles.remove(handles[0])
        elif kind == "IO_OPERATION_BEGIN":
            self.operations.add((handles[0], values["Matching Id"]))
        elif kind == "IO_OPERATION_COMPLETE":
            self.operations.remove((handles[0], values["Matching Id"]))
            self.moved[rank] += int(values.get("Bytes Result", 0)) % (2**64 - 1)

    def add_mpi(self, kind, rank, values, rest):
        if kind in ("MPI_ISEND", "MPI_IRECV_REQUEST", "NON_BLOCKING_COLLECTIVE_REQUEST"):
            self.requests.add((rank, values["Request"]))
        elif "Request" in values:
            self.requests.remove((rank, values["Request"]))
        if "Tag" in values:
            peer, communicator = (int(number) for number in re.findall(r"<(\d+)>", rest))
            ends = (rank, peer) if "SEND" in kind else (peer, rank)
            message = communicator, *ends, values["Tag"], values["Length"]
            (self.sends if "SEND" in kind else self.receives).append(message)


def read_otf2(path, calls, _):
    text, warnings = output("otf2-print", "-Werror", path / "traces.otf2")
    assert not warnings and "INVALID" not in text, warnings
    otf2, expected, moved = Otf2(), [], Counter()
    for kind, location, time, rest in re.findall(r"^([A-Z_]+) +(\d+) +(\d+) *(.*)", text, re.M):
        otf2.add(kind, int(location), int(time), rest)
    assert not any(otf2.stacks.values()) and not otf2.operations
    for call in calls:
        expected += both_times((call["rank"], call["title"]), call["start"], call["end"])
        moved[call["rank"]] += call["bytes"] if call["file"] else 0
    same_times(otf2.found, expected, ROUNDING_NS)
    assert +otf2.moved == +moved, (otf2.moved, moved)
    return sum((Counter(otf2.sends) & Counter(otf2.receives)).values())


def main(form, path, log, *filters):
    read = {"perfetto": read_perfetto, "projections": read_projections, "otf2": read_otf2}[form]
    is_cut = any(word.startswith(("--from", "--to")) for word in filters)
    print(read(Path(path), read_calls(log, filters), is_cut))


main(*sys.argv[1:])
