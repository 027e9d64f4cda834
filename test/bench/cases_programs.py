"""Real programs, timed whole: bare, counted and traced. Each is skipped unless it is on the PATH.

Their data is in $BENCH_DATA (default /dev/shm), since a disk's own noise would hide the cost.
Other load only ever slows a run, so the best of each counts. $BENCH_PYTHON needs h5py.
"""

import os
import shlex
import subprocess
import tempfile
import time

from harness import Row, need

ROUNDS = 9
PYTHON = os.environ.get("BENCH_PYTHON", "/usr/bin/python3")
SERIAL = {"IOSONDE_NON_MPI": "1", "DARSHAN_ENABLE_NONMPI": "1"}
SMALL_WRITES = """import h5py, numpy
with h5py.File("rows.h5", "w") as file:
    rows, row = file.create_dataset("rows", (10000, 64), "f8"), numpy.ones(64)
    for i in range(10000): rows[i] = row"""
IMPORTS = """import asyncio, decimal, email.mime.multipart, http.server, json, logging.handlers
import multiprocessing.pool, pydoc, sqlite3, tarfile, unittest.mock, xml.dom.minidom, numpy"""

PROGRAMS = {
    "ior": "ior -a POSIX -t 4k -b 512m -w -r -o data",
    "ior-mpiio": "ior -a MPIIO -t 4k -b 256m -w -r -o data",
    "mdtest": "mdtest -n 10000 -w 64 -e 64 -d tree",
    "fio": "fio --name=f --thread --rw=randrw --bs=4k --size=16m --loops=40 --ioengine=psync",
    "h5py": f"{PYTHON} -c {shlex.quote(SMALL_WRITES)}",
    "tar": "tar -cf all.tar -C /usr include",
    "imports": f"{PYTHON} -c {shlex.quote(IMPORTS)}",
}


def milliseconds_under(command, tool, trace):
    environment = {**os.environ, **SERIAL, **(tool.environment(trace, True) if tool else {})}
    if tool:
        tool.log.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(dir=os.environ.get("BENCH_DATA", "/dev/shm")) as data:
        start = time.perf_counter()
        subprocess.run(command, env=environment, cwd=data, capture_output=True, check=True)
        return (time.perf_counter() - start) * 1e3


def program_rows(bench, name):
    command = shlex.split(PROGRAMS[name])
    need(command[0])
    ways = [(None, False), *((tool, trace) for trace in (False, True) for tool in bench.tools)]
    turns = [[milliseconds_under(command, *way) for way in ways] for _ in range(ROUNDS)]
    bare, *times = map(min, zip(*turns))
    added, tools = [each - bare for each in times], len(bench.tools)
    yield Row(f"{name}: ms bare", bare)
    yield Row(f"{name}: ms added by counting", *added[:tools])
    yield Row(f"{name}: ms added by tracing", *added[tools:])


GROUPS = {name: lambda bench, name=name: program_rows(bench, name) for name in PROGRAMS}
