#!/usr/bin/env python3
"""Writes Darshan logs for the tests, from Darshan's layouts and with no code of the reader's.

Usage: write_darshan.py KIND LOG [FORMAT [ORDER [CODEC]]]

It prints what a reader must find: for `versions` the rows without their counters' names, and for
`trace` the events.
"""

import bz2
import struct
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path

CODECS = {"zlib": zlib.compress, "bzip2": bz2.compress, "none": bytes}
MODULES = (
    "NULL POSIX MPI-IO H5F H5D PNETCDF_FILE PNETCDF_VAR BG/Q LUSTRE STDIO DXT_POSIX DXT_MPIIO "
    "MDHIM APXC APMPI HEATMAP"
)
MOUNTS = "\next4\t/\nlustre\t/scratch"
MIB, GIB = 1 << 20, 1 << 30


@dataclass
class Log:
    format: str = "3.41"
    order: str = "<"
    codec: str = "zlib"
    ranks: int = 4
    names: dict[int, str] = field(default_factory=dict)
    modules: dict[str, tuple[int, list[bytes]]] = field(default_factory=dict)
    partial: tuple[str, ...] = ()

    def words(self, *values):
        kinds = "".join("d" if isinstance(value, float) else "q" for value in values)
        return struct.pack(self.order + kinds, *values)

    def add(self, module, version, name, rank, body):
        """Each record is a stream of its own, as each rank's records are in a real log."""
        record_id = zlib.crc32(name.encode()) << 20
        self.names[record_id] = name
        streams = self.modules.setdefault(module, (version, []))[1]
        streams.append(self.words(record_id, rank) + body)
        return record_id

    def number_of(self, module):
        later = {"H5D": "3.20", "PNETCDF_VAR": "3.41"}
        known = [name for name in MODULES.split() if self.format >= later.get(name, "")]
        return known.index(module) if module in known else int(module)

    def name_entry(self, record_id, name):
        text = name.encode()
        if self.format == "3.00":
            return struct.pack(self.order + "qI", record_id, len(text)) + text
        return self.words(record_id) + text + b"\0"

    def job(self):
        times = (
            [1600000000, 0, 1600001000, 0] if self.format == "3.41" else [1600000000, 1600000999]
        )
        metadata = b"lib_ver=3.9.9\n".ljust(1024, b"\0")
        return self.words(1234, *times, self.ranks, 77) + metadata + f"./app -v {MOUNTS}\0".encode()

    def encode(self):
        pack = CODECS[self.codec]
        count, flags, size = (64, "7xQ", 1328) if self.format == "3.41" else (16, "3xI", 360)
        body = pack(self.job())
        names = pack(b"".join(self.name_entry(*pair) for pair in self.names.items()))
        extents, versions = [size + len(body), len(names)] + [0, 0] * count, [0] * count
        body += names
        for module in sorted(self.modules, key=self.number_of):
            number = self.number_of(module)
            versions[number], streams = self.modules[module]
            packed = b"".join(map(pack, streams))
            extents[2 + 2 * number : 4 + 2 * number] = size + len(body), len(packed)
            body += packed
        partial = sum(1 << self.number_of(module) for module in self.partial)
        layout = f"{self.order}8sqB{flags}{len(extents)}Q{count}I"
        start = self.format.encode(), 6567223, list(CODECS).index(self.codec), partial
        return struct.pack(layout, *start, *extents, *versions) + body


def print_rows(module, rank, record_id, name, values):
    place = "/scratch\tlustre" if name.startswith("/scratch") else "UNKNOWN\tUNKNOWN"
    for value in values:
        text = f"{value:f}" if isinstance(value, float) else value
        print(module, rank, record_id, text, name, place, sep="\t")


# By version, a letter for each word of the newest: i and f are stored; I and F are not, and show
# as -1; Z is not, and shows as 0; x is stored, and not shown. darshan-parser misreads two more: l
# is stored but shows as 0, and s shows in the byte order of the log.
POSIX_COUNTS = "iII" + "i" * 7 + "IIZ" + "i" * 56
LAYOUTS = {
    "POSIX": {
        1: POSIX_COUNTS[:8] + "xxxx" + POSIX_COUNTS[8:] + "fffFFfffffsssffff",
        2: POSIX_COUNTS + "fffFFfffffsssllll",
        3: POSIX_COUNTS + "ffffffffffsssffll",
        4: "i" * 69 + "f" * 17,
    },
    "MPI-IO": {2: "i" * 51 + "fffFF" + "f" * 12, 3: "i" * 51 + "f" * 17},
    "H5F": {1: "iIIfFFfF", 2: "iIIffffF", 3: "iiifffff"},
    "H5D": {1: "Z" + "i" * 94 + "f" * 17, 2: "i" * 95 + "f" * 17},
    "PNETCDF_FILE": {1: "IxiIIIIIIIfFFFfFFF", 2: "IxiIIIIIIIffFffFFF", 3: "i" * 9 + "f" * 8},
    "PNETCDF_VAR": {1: "i" * 121 + "f" * 17},
    "BG/Q": {1: "x" + "i" * 11 + "f", 2: "i" * 11 + "f"},
    "STDIO": {1: "iI" + "i" * 12 + "f" * 15, 2: "i" * 14 + "f" * 15},
}
VERSIONS = {
    "3.00": {"POSIX": 1, "MPI-IO": 2, "H5F": 1, "PNETCDF_FILE": 1, "BG/Q": 1},
    "3.10": {"POSIX": 2, "H5F": 2, "PNETCDF_FILE": 2, "BG/Q": 2, "LUSTRE": 1, "STDIO": 1},
    "3.21": {"POSIX": 3, "MPI-IO": 3, "H5D": 1, "LUSTRE": 1, "STDIO": 2, "HEATMAP": 1},
    "3.41": {"POSIX": 4, "H5F": 3, "H5D": 2, "PNETCDF_FILE": 3, "PNETCDF_VAR": 1, "LUSTRE": 2},
}


def numbered(log, letters):
    """Stored and shown words, in which each has a value of its own."""
    stored, shown = [], []
    for place, letter in enumerate(letters):
        value = 0 if letter == "x" else 100 + place if letter == "i" else place + 0.3
        stored += [value] if letter.islower() else []
        if letter == "s":
            value = struct.unpack("<d", log.words(value))[0]
        if letter != "x":
            shown.append({"I": -1, "F": -1.0, "Z": 0, "l": 0.0}.get(letter, value))
    return log.words(*stored), shown


def striping(log, version, targets):
    if version == 1:
        shown = [1, len(targets), MIB, len(targets), "N/A", "N/A", 0, -1, -1, "N/A", *targets]
        return log.words(8, 1, 0, MIB, len(targets), *targets), shown
    first = log.words(MIB, 1, 0, 17, 0, GIB, 0) + b"fast".ljust(16, b"\0")
    second = log.words(4 * MIB, len(targets) - 1, 4, 0, GIB, -1, 0) + bytes(16)
    unused = log.words(-1, 0, 0, 0, 0, 0, 0) + bytes(16)
    shown = [2, len(targets), MIB, 1, "raid0", "stale,init", 0, GIB, 0, "fast", targets[0]]
    shown += [4 * MIB, len(targets) - 1, "raid0,overstriped", 0, GIB, -1, 0, "N/A", *targets[1:]]
    return log.words(3, len(targets)) + first + second + unused + log.words(*targets), shown


def versions(log):
    for module, version in VERSIONS[log.format].items():
        for rank in 0, 3:
            name = f"/scratch/file{rank}" + (":/x" if module in {"H5D", "PNETCDF_VAR"} else "")
            if module == "LUSTRE":
                body, shown = striping(log, version, [5, 6, 7])
            elif module == "HEATMAP":
                name = "heatmap:POSIX"
                body, shown = log.words(6.4, 2, 0, 0, 1, 2, 3, 4), [6.4, 3, 4, 1, 2]
            else:
                body, shown = numbered(log, LAYOUTS[module][version])
            if ":/" in name:
                shown = shown[1:] + shown[:1]
            print_rows(module, rank, log.add(module, version, name, rank, body), name, shown)


def posix(log, name, rank, written, seconds, *, slowest=(0, 0, 0.0), mmaps=0):
    """A file that was written in requests of 1 MiB. `slowest` is a rank, its bytes and time."""
    counts, times, calls = [0] * 69, [0.0] * 17, written // MIB
    counts[0], counts[4], counts[7], counts[15], counts[26] = 1, calls, mmaps, written, MIB
    counts[19] = counts[21] = counts[43] = calls
    counts[65:69] = 1, 0, *slowest[:2]
    times[9], times[14] = seconds, slowest[2]
    log.add("POSIX", 4, name, rank, log.words(*counts, *times))


def gathered(log, stripes):
    """All ranks write collectively, and one aggregator for each stripe reaches the file."""
    log.ranks = 128
    counts, times = [0] * 51, [0.0] * 17
    counts[1], counts[5], counts[15], counts[36] = 128, 128, 8 * GIB, 128
    counts[47:51] = 1, 64 * MIB, 2, 64 * MIB
    times[9], times[13], times[14] = 128 * 400.0, 400.0, 400.0
    log.add("MPI-IO", 3, "/scratch/big", -1, log.words(*counts, *times))
    posix(log, "/scratch/big", -1, 8 * GIB, 400.0, slowest=(5, 8 * GIB // stripes, 400.0 / stripes))
    log.add("LUSTRE", 1, "/scratch/big", -1, striping(log, 1, range(stripes))[0])


def uneven(log):
    for rank, share in enumerate([1, 1, 5, 1]):
        posix(log, f"/scratch/part{rank}", rank, share * GIB, share * 100.0, mmaps=-1)


def mixed(log):
    uneven(log)
    posix(log, "/scratch/shared", -1, GIB, 100.0)


def opened(log, name, rank, seconds):
    """A file that was opened once, and got 5 bytes."""
    counts, times = [0] * 69, [0.0] * 17
    counts[0], counts[4], counts[15], times[10] = 1, 1, 5, seconds
    log.add("POSIX", 4, name, rank, log.words(*counts, *times))


def piped(log):
    log.ranks = 1
    for number in range(300):
        opened(log, f"/scratch/small{number}", 0, 1e-4)
    opened(log, "/scratch/fifo", 0, 900.0)
    opened(log, "/scratch/backwards", 0, -7.0)


def crowded(log):
    log.ranks = 300
    for rank in range(300):
        opened(log, f"/scratch/small{rank}", rank, 200.0)


def newer(log):
    log.add("POSIX", 5, "/scratch/new", 0, b"of a later version")


def gaps(log):
    uneven(log)
    log.partial = ("POSIX",)
    log.add("STDIO", 9, "/scratch/new", 0, b"of a later version")
    log.add("APMPI", 1, "APMPI", 0, b"of another module")
    log.add("40", 1, "unheard of", 0, b"of no module")


def trace(log):
    """Rank 1 has more events than are sorted at once, and times that are halfway when printed."""
    newest = log.format == "3.41"
    for module, version in ("POSIX", 1 + newest), ("MPIIO", 1 + 2 * newest):
        for rank, count in (0, 3), (1, 140000 if module == "POSIX" and newest else 40):
            body = log.words(0) + f"node{rank}".encode().ljust(64, b"\0") + log.words(count, 2)
            segments = []
            for way, calls in ("write", count), ("read", 2):
                for i in range(calls):
                    start = i * 0.00015 + (way == "read") * 0.0007
                    thread = [0x7F0000001000 + i % 2 * 0x1000] * newest
                    segments.append(log.words(i * 4096, 1 + i % 7, start, start + 1e-4, *thread))
                    offset = -1 if (module, version) == ("MPIIO", 1) else i * 4096
                    times = f"{start:.4f} {start + 1e-4:.4f}"
                    print(f"X_{module}", rank, way, i, offset, 1 + i % 7, times)
            log.add(f"DXT_{module}", version, "/scratch/traced", rank, body + b"".join(segments))


KINDS = {
    "versions": versions,
    "one-stripe": lambda log: gathered(log, 1),
    "striped": lambda log: gathered(log, 8),
    "uneven": uneven,
    "mixed": mixed,
    "piped": piped,
    "crowded": crowded,
    "newer": newer,
    "gaps": gaps,
    "trace": trace,
}

if __name__ == "__main__":
    made = Log(*sys.argv[3:])
    KINDS[sys.argv[1]](made)
    Path(sys.argv[2]).write_bytes(made.encode())
