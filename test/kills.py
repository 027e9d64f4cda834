#!/usr/bin/env python3
"""Kills traced jobs at random moments, and checks that each log has every write that returned.

Usage: kills.py KILLS VICTIM [MPI_KILLS MPIEXEC MPI_VICTIM]
The victims are builds of programs/victim.c. iosonde is taken from the PATH.
"""

import collections
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARY = Path(shutil.which("iosonde")).parent.parent / "lib/libiosonde.so"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 300}
NEVER = 10**9


def iosonde(*words):
    return subprocess.check_output(["iosonde", *words], stderr=subprocess.DEVNULL)


def start_afresh():
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    os.mkdir("spools")


def run_preloaded(launcher, words):
    command = [*launcher, "env", f"LD_PRELOAD={LIBRARY}", "IOSONDE_LOG_FILE=log", *words]
    return subprocess.run(command, check=False, **QUIET).returncode


def first_spill(victim):
    """The number of the write that spills."""
    low, high = 1, 1 << 14
    while low < high:
        middle = (low + high) // 2
        start_afresh()
        run_preloaded([], ["IOSONDE_NON_MPI=1", victim, str(NEVER), str(middle), "0", "0"])
        low, high = (low, middle) if any(Path("spools").glob("*.events")) else (middle + 1, high)
    return low


def run_job(launcher, words):
    """Either run recovers it, or recover and merge do. Returns whether it was killed."""
    start_afresh()
    if random.getrandbits(1):
        command = ["iosonde", "run", "-o", "log", "--", *launcher, *words]
        return subprocess.run(command, check=False, **QUIET).returncode != 0
    status = run_preloaded(launcher, words if launcher else ["IOSONDE_NON_MPI=1", *words])
    for _ in range(1000):  # a launcher may return before its ranks are gone
        iosonde("recover")
        if not os.listdir("spools"):
            break
    if launcher:
        iosonde("merge", "log")
    return status != 0


def progress_of(rank):
    returned, is_ending = struct.unpack("QQ", Path(f"progress.{rank}").read_bytes())
    return returned, os.path.getsize(f"data.{rank}"), is_ending


def check_log(ranks):
    rows = [line.split(b"\t") for line in iosonde("parse", "--file=data.*", "log").splitlines()]
    events = iosonde("trace", "--format=csv", "--function=write", "--file=data.*", "log")
    for rank in range(ranks):
        returned, written, _ = progress_of(rank)
        name = b"/data.%d" % rank
        for counter in b"POSIX_WRITES", b"POSIX_BYTES_WRITTEN":
            found = sum(int(it[4]) for it in rows if it[3:4] == [counter] and it[5].endswith(name))
            assert returned <= found <= written, (counter, returned, found, written)
        assert returned <= events.count(name + b",") <= written, (returned, written)
    left = {path.name.split(".")[0] for path in Path().iterdir() if path.name != "log"}
    assert left == {"data", "progress", "spools"}, os.listdir()
    assert not os.listdir("spools"), os.listdir("spools")


def kill_once(launcher, victim, spill):
    """Returns where the kill fell, or None if it came too late."""
    ranks = 2 if launcher else 1
    rank, delay = random.randrange(ranks), int(10 ** random.uniform(4, 6.7))
    writes, fuse_at = random.choice(
        [(spill + 500, random.randrange(spill + 500)), (spill + 500, spill - 5), *[(200, 200)] * 2]
        if not launcher
        else [(spill + 500, random.randrange(spill + 500)), *[(200, 200)] * 3]
    )
    words = [victim, str(writes), str(fuse_at), str(delay), str(rank)]
    was_killed = run_job(launcher, words)
    try:
        check_log(ranks)
    except Exception:
        print("failed:", *words, "in", shutil.copytree(".", tempfile.mkdtemp() + "/job"))
        raise
    returned, written, is_ending = progress_of(rank)
    if is_ending:
        return was_killed and ("in MPI_Finalize or later" if launcher else "while exiting")
    return "in a spill" if returned + 1 == written == spill else "while writing"


def main(kills, victim, mpi_kills=0, mpiexec=None, mpi_victim=None):
    random.seed(os.environ.get("SEED", 1))
    places = collections.Counter()
    victims = [os.path.abspath(path) for path in (victim, mpi_victim or victim)]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        os.chdir(directory)
        os.environ.update(IOSONDE_TRACE="1", IOSONDE_SPOOL_DIR=directory + "/spools")
        spill = first_spill(victims[0])
        for launcher, program, wanted in [
            ([], victims[0], int(kills)),
            ([mpiexec, "-n", "2"], victims[1], int(kills) + int(mpi_kills)),
        ]:
            while sum(places.values()) < wanted:
                if place := kill_once(launcher, program, spill):
                    places[("MPI, " if launcher else "serial, ") + place] += 1
            print(*(f"{count} {place}" for place, count in sorted(places.items())), sep="; ")
            sys.stdout.flush()


main(*sys.argv[1:])
