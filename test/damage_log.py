"""Gives iosonde seeded, damaged copies of a log. Usage: damage_log.py LOG COPIES"""

import json
import random
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from read_log import END, assembled, chunks  # noqa: E402

COPY = Path("copy.iosonde")
READERS = [["parse"], ["parse", "--total", "--format=json"], ["summary"], ["summary", "--json"]]
chance = random.Random(1)


def damaged(data):
    at, size = chance.randrange(len(data)), chance.choice([1, 2, 8, 64, 512])
    before, part, after = data[:at], data[at : at + size], data[at + size :]
    return before + chance.choice(
        [
            bytes([part[0] ^ 1 << chance.randrange(8)]) + part[1:] + after,
            chance.randbytes(len(part)) + after,
            bytes(len(part)) + after,
            part + part + after,
            after,
            b"",
        ]
    )


def read(data, reader):
    COPY.write_bytes(data)
    result = subprocess.run(["iosonde", *reader, COPY], capture_output=True, timeout=60)
    assert result.returncode in (0, 1), (reader, result.returncode, result.stderr)
    assert result.returncode == 0 or result.stderr, "no cause is named"
    if result.stdout and "json" in reader[-1]:
        json.loads(result.stdout)
    return result


def main(log, copies):
    sound = Path(log).read_bytes()
    rows = set(read(sound, ["parse"]).stdout.splitlines())
    parts = [(kind, contents) for kind, _, contents in chunks(sound) if kind != END]

    newer = read(assembled(sound[:16], [*parts, (999, b"of a later version")]), ["parse"])
    assert newer.returncode == 0 and set(newer.stdout.splitlines()) == rows

    for number in range(copies):
        reader, copy = READERS[number % len(READERS)], damaged(sound)
        result = read(copy, reader)
        assert result.returncode == (copy != sound), (number, "the damage went unseen")
        if reader == ["parse"]:
            assert all(row in rows or row[:1] == b"#" for row in result.stdout.splitlines())

        # Behind the checksums it may be a valid log again, so this only must not crash.
        inside, victim = list(parts), chance.randrange(len(parts))
        inside[victim] = parts[victim][0], damaged(parts[victim][1])
        read(assembled(sound[:16], inside), reader)


main(sys.argv[1], int(sys.argv[2]))
