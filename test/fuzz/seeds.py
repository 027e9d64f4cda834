#!/usr/bin/env python3
"""Makes seeds from a real job with the iosonde on the PATH. Usage: seeds.py DIRECTORY"""

import os
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

JOB = "seq 99 >a; dd if=a of=b bs=7 status=none; ls missing 2>c; sort a >c; read -r line <a"
FORMATS = "3.00", "3.10", "3.21", "3.41"


def payloads(log: bytes) -> list[bytes]:
    """Each chunk's kind and unpacked payload, as log.c takes them."""
    found, offset = [], 16
    while offset < len(log):
        kind, codec, size = struct.unpack_from("<HHI", log, offset + 4)
        stored = log[offset + 48 : offset + 48 + size]
        found.append(bytes([kind]) + (zlib.decompress(stored) if codec else stored))
        offset += 48 + size
    return found


def unpacked(log: bytes) -> bytes:
    """An export to Darshan's format, without its compression and so without checksums."""
    extents = list(struct.unpack_from("<130Q", log, 32))
    body = zlib.decompress(log[1328 : extents[0]])
    for place in range(0, len(extents), 2):
        offset, size = extents[place : place + 2]
        plain = zlib.decompress(log[offset : offset + size]) if size else b""
        extents[place : place + 2] = 1328 + len(body), len(plain)
        body += plain
    return log[:16] + b"\2" + log[17:32] + struct.pack("<130Q", *extents) + log[1072:1328] + body


def darshan_seeds(scratch: Path) -> list[bytes]:
    """Our own export, and old versions in the other byte order."""
    export = ["iosonde", "export", "--to", "darshan", "--file", "[ab]", "-o", "-", "log"]
    seeds = [subprocess.check_output(export, cwd=scratch, stderr=subprocess.DEVNULL)]
    seeds.append(unpacked(seeds[0]))
    writer = [sys.executable, Path(__file__).parents[1] / "write_darshan.py"]
    for kind, version in [("trace", "3.21"), *(("versions", version) for version in FORMATS)]:
        subprocess.check_output([*writer, kind, scratch / "old", version, ">", "none"])
        seeds.append((scratch / "old").read_bytes())
    return seeds


def make_seeds(scratch: Path) -> dict[str, list[bytes]]:
    environment = {**os.environ, "IOSONDE_SPOOL_DIR": str(scratch), "IOSONDE_QUIET": "1"}
    job = ["sh", "-c", JOB + '; cp ./*-$$-*.spool "spool$IOSONDE_TRACE"']
    for options in [], ["--trace"]:
        command = ["iosonde", "run", *options, "-o", "log", "--", *job]
        subprocess.run(command, cwd=scratch, env=environment, check=True)
    log = (scratch / "log").read_bytes()
    return {
        "log": [log, *payloads(log)],
        "darshan": darshan_seeds(scratch),
        "spool": [path.read_bytes().rstrip(b"\0") for path in scratch.glob("spool*")],
        "settings": [subprocess.check_output(["iosonde", "config"])],
    }


with tempfile.TemporaryDirectory() as name:
    for target, seeds in make_seeds(Path(name)).items():
        directory = Path(sys.argv[1], target)
        directory.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (directory / f"seed-{number}").write_bytes(seed)
