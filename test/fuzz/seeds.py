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


def payloads(log: bytes) -> list[bytes]:
    """Each chunk's kind and unpacked payload, as log.c takes them."""
    found, offset = [], 16
    while offset < len(log):
        kind, codec, size = struct.unpack_from("<HHI", log, offset + 4)
        stored = log[offset + 48 : offset + 48 + size]
        found.append(bytes([kind]) + (zlib.decompress(stored) if codec else stored))
        offset += 48 + size
    return found


def make_seeds(scratch: Path) -> dict[str, list[bytes]]:
    environment = {**os.environ, "IOSONDE_SPOOL_DIR": str(scratch), "IOSONDE_QUIET": "1"}
    job = ["sh", "-c", JOB + '; cp ./*-$$-*.spool "spool$IOSONDE_TRACE"']
    for options in [], ["--trace"]:
        command = ["iosonde", "run", *options, "-o", "log", "--", *job]
        subprocess.run(command, cwd=scratch, env=environment, check=True)
    log = (scratch / "log").read_bytes()
    return {
        "log": [log, *payloads(log)],
        "spool": [path.read_bytes().rstrip(b"\0") for path in scratch.glob("spool*")],
        "settings": [subprocess.check_output(["iosonde", "config"])],
    }


with tempfile.TemporaryDirectory() as name:
    for target, seeds in make_seeds(Path(name)).items():
        directory = Path(sys.argv[1], target)
        directory.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (directory / f"seed-{number}").write_bytes(seed)
