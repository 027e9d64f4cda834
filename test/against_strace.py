"""Compares a log with what `strace -ff -y -s0` saw of the same run, for each file in a directory.

usage: against_strace.py LOG TRACE_PREFIX DIRECTORY
Prints the files on which they agree.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

Counts = defaultdict[str, Counter[str]]

CALL = re.compile(r"(?P<name>\w+)\((?P<arguments>.*)\) += (?P<result>\d+)(<(?P<opened>[^>]*)>)?")
READ_AHEAD = 4096

# What each descriptor argument of a system call is used for.
ROLES = {
    **dict.fromkeys(["read", "pread64", "readv", "preadv", "preadv2"], ("reads",)),
    **dict.fromkeys(["write", "pwrite64", "writev", "pwritev", "pwritev2"], ("writes",)),
    **dict.fromkeys(["copy_file_range", "splice"], ("reads", "copies")),
    "sendfile": ("copies", "reads"),
    "fsync": ("fsyncs",),
    "fdatasync": ("fdsyncs",),
    "ftruncate": ("truncates",),
}


def traced_counts(prefix: Path) -> Counts:
    counts: Counts = defaultdict(Counter)
    for trace in prefix.parent.glob(f"{prefix.name}.*"):
        for call in filter(None, map(CALL.match, trace.read_text().splitlines())):
            name, result = call["name"], int(call["result"])
            if name in ("open", "openat", "openat2", "creat"):
                counts[call["opened"]]["opens"] += 1
            paths = re.findall(r"\d+<([^>]*)>", call["arguments"])
            for role, path in zip(ROLES.get(name, ()), paths, strict=False):
                is_copy = role == "copies"  # one that finds the end of its source writes nothing
                kind = "writes" if is_copy else role
                counts[path][kind] += bool(result) or not is_copy
                counts[path][f"{kind} bytes"] += result
    return counts


def logged_counts(log: str) -> Counts:
    counts: Counts = defaultdict(Counter)
    for line in subprocess.check_output(["iosonde", "parse", log], text=True).splitlines():
        columns = line.split("\t")
        if not line.startswith("#") and len(columns) == 8 and columns[4].isdigit():
            counts[columns[5]][columns[3]] += int(columns[4])
    return counts


def comparisons(traced: Counter[str], ours: Counter[str]) -> Iterator[tuple[str, int, int]]:
    """Each figure's name, strace's value and ours. A stream's calls are not system calls."""
    opens = ours["POSIX_OPENS"] + ours["STDIO_OPENS"]
    copies = ours["POSIX_DUPS"] + ours["POSIX_FILENOS"] + ours["STDIO_FDOPENS"]
    yield "opens", traced["opens"], opens - copies
    for kind in ("fsyncs", "fdsyncs", "truncates"):
        yield kind, traced[kind], ours[f"POSIX_{kind.upper()}"]
    for kind, done in (("reads", "READ"), ("writes", "WRITTEN")):
        streamed, expected = ours[f"STDIO_BYTES_{done}"], traced[f"{kind} bytes"]
        found = ours[f"POSIX_BYTES_{done}"] + streamed
        is_read_ahead = kind == "reads" and streamed and 0 < expected - found < READ_AHEAD
        yield f"bytes {done.lower()}", found if is_read_ahead else expected, found
        if not streamed:
            yield kind, traced[kind], ours[f"POSIX_{kind.upper()}"]


def main() -> int:
    log, prefix, directory = sys.argv[1:]
    traced, logged = traced_counts(Path(prefix)), logged_counts(log)
    status = 0
    for path in sorted({*traced, *logged}):
        if not path.startswith(f"{directory}/") or Path(path).is_dir():
            continue
        differences = [row for row in comparisons(traced[path], logged[path]) if row[1] != row[2]]
        for name, expected, found in differences:
            print(f"{path}: {name}: strace has {expected}, the log {found}", file=sys.stderr)
            status = 1
        if not differences:
            print(path.removeprefix(f"{directory}/"))
    return status


if __name__ == "__main__":
    sys.exit(main())
