"""A second reader of traces, which uses only what doc/log-format.md says.

Usage: read_events.py LOG. It compares what it reads with what iosonde trace prints.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

sys.dont_write_bytecode = True

from read_log import CHUNK_HEADER, EVENTS, MASK, Cursor, chunks  # noqa: E402

LAYERS = ["posix", "stdio", "mpiio", "mpi", "hdf5", "netcdf", "pnetcdf", "user"]
COLUMNS = ["shapes", "gaps", "durations", "files", "bytes", "offsets", "numbers", "words"]
NO_OFFSET = 6


class History:
    value = step = end = 0
    text = b""


class Chunk:
    def __init__(self, contents):
        payload = Cursor(contents)
        self.count, self.span, _host = payload.number(), payload.number(), payload.string()
        sizes = [payload.number() for _ in COLUMNS]
        self.columns = {name: Cursor(payload.read(size)) for name, size in zip(COLUMNS, sizes)}
        self.words = self.columns["words"]
        self.shapes, self.functions, self.tables, self.files = [], [], [], [b""]
        self.histories = defaultdict(History)

    @staticmethod
    def defined(known, number, define):
        if number == len(known):
            known.append(define())
        return known[number]

    def table(self):
        words = self.words
        return [(words.number(), words.number(), words.string()) for _ in range(words.number())]

    def function(self):
        layer, (name, *values) = self.words.number(), self.words.string().split()
        for value in values:
            if value[0] in "nh":
                self.defined(self.tables, self.words.number(), self.table)
        return LAYERS[layer], name, values

    def shape(self):
        number, thread, error = self.words.number(), self.words.number(), self.words.difference()
        depth, _movement, changes_file, guesses = (self.words.number() for _ in range(4))
        self.defined(self.functions, number, self.function)
        return number, thread, error, depth, changes_file, guesses

    def text(self, last, size):
        kept = self.words.number()
        return last[:kept] + self.words.read(size - kept)

    def file(self):
        name = self.text(self.files[-1], self.words.number())
        _mount_size, _flags, _type = self.words.number(), self.words.number(), self.words.string()
        return name

    def number(self, column, guess, history, base, event):
        if guess == 4:
            value = base + self.columns[column].difference()
        elif guess == 5:
            value = self.columns[column].number()
        else:
            offset = MASK if event["offset"] is None else event["offset"]
            value = [base, history.value + history.step, event["bytes"], offset][guess]
        history.step, history.value = value - history.value, value & MASK
        return history.value

    def value(self, kind, guess, history, event):
        if kind not in "tTl":
            return self.number("numbers", guess, history, history.value, event)
        size = self.words.number() - 1 if guess else 0
        if guess and kind == "l":
            history.text = [self.words.difference() for _ in range(min(size, 512))]
        elif guess:
            history.text = b"" if size < 0 else self.text(history.text, min(size, 4096))
        return history.text

    def transfer(self, function, file, guesses):
        event = {"bytes": 0, "offset": None}
        sizes, places = self.histories["bytes", function], self.histories["offset", file]
        event["bytes"] = self.number("bytes", guesses & 7, sizes, sizes.value, event)
        if guesses >> 3 & 7 != NO_OFFSET:
            event["offset"] = self.number("offsets", guesses >> 3 & 7, places, places.end, event)
            places.end = event["offset"] + event["bytes"]
        return event

    def events(self):
        file = start = end = last_depth = 0
        for _ in range(self.count):
            shape = self.defined(self.shapes, self.columns["shapes"].number(), self.shape)
            function, thread, error, depth, changes_file, guesses = shape
            file += self.columns["files"].difference() if changes_file else 0
            path = self.defined(self.files, file, self.file).decode()
            start = (start if depth > last_depth else end) + self.columns["gaps"].difference()
            end, last_depth = start + self.columns["durations"].number(), depth
            event = self.transfer(function, file, guesses)
            layer, name, values = self.functions[function]
            texts = {}
            for slot, word in enumerate(values, 2):
                history = self.histories[slot, function]
                value = self.value(word[0], guesses >> 3 * slot & 7, history, event)
                if word[0] in "tT" and value:
                    texts[word[2:]] = value.decode()
            event.update(thread=thread, errno=error, depth=depth, layer=layer, function=name)
            yield {**event, "file": path}, texts, start / max(self.span, 1)
        assert not any(column.read() for column in self.columns.values())


def all_events(data):
    """Yields each event's start from that of the job, its rank, its fields and its texts."""
    parts = list(chunks(data))
    job_start = int(parts[0][2].split(b"start_ns=")[1].split(b"\0")[0])
    for _, offset, contents in (part for part in parts if part[0] == EVENTS):
        rank, _, earliest, latest = CHUNK_HEADER.unpack_from(data, offset)[5:9]
        for event, texts, share in Chunk(contents).events():
            yield earliest - job_start + share * (latest - earliest), rank, event, texts


def main(log):
    printed = defaultdict(list)
    lines = subprocess.check_output(["iosonde", "trace", "--format=jsonl", log]).splitlines()
    for event in map(json.loads, reversed(lines)):
        printed[event["rank"], event["thread"]].append({**event, "file": event["file"] or ""})
    assert printed
    events = sorted(all_events(Path(log).read_bytes()), key=lambda found: found[0])
    for start_ns, rank, event, texts in events:
        theirs = printed[rank, event["thread"]].pop()
        assert event.items() <= theirs.items(), (event, theirs)
        assert texts.items() <= theirs["args"].items(), (texts, theirs)
        assert abs(start_ns - theirs["start"] * 1e9) < 1000, (start_ns, theirs)
    assert not any(printed.values())


main(sys.argv[1])
