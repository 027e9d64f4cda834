"""Real programs, timed whole: bare, counted and traced. Each is skipped unless it is on the PATH.

Their data is in $BENCH_DATA (default /dev/shm), since a disk's own noise would hide the cost.
A figure is the median difference from the bare run of the same round. A second bare run shows
how much of it may be noise. $BENCH_PYTHON needs h5py.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time

from harness import Row, need, output

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "11"))
PYTHON = os.environ.get("BENCH_PYTHON", "/usr/bin/python3")
SERIAL = {"IOSONDE_NON_MPI": "1", "DARSHAN_ENABLE_NONMPI": "1"}
SMALL_WRITES = """import h5py, numpy
with h5py.File("rows.h5", "w") as file:
    rows, row = file.create_dataset("rows", (5000, 64), "f8"), numpy.ones(64)
    for i in range(5000): rows[i] = row"""
IMPORTS = """import asyncio, decimal, email.mime.multipart, http.server, json, logging.handlers
import multiprocessing.pool, pydoc, sqlite3, tarfile, unittest.mock, xml.dom.minidom, numpy"""

PROGRAMS = {
    "ior": "ior -a POSIX -t 4k -b 16m -i 16 -w -r -o data",
    "ior-mpiio": "ior -a MPIIO -t 4k -b 16m -i 16 -w -r -o data",
    "mdtest": "mdtest -n 4000 -w 64 -e 64 -d tree",
    "fio": "fio --name=f --thread --rw=randrw --bs=4k --size=16m --loops=20 --ioengine=psync",
    "h5py": f"{PYTHON} -c {shlex.quote(SMALL_WRITES)}",
    "tar": "tar -cf all.tar -C /usr include",
    "imports": f"{PYTHON} -c {shlex.quote(IMPORTS)}",
}


def run_under(command, tool, trace):
    """Gives the milliseconds, and the directory that it ran in."""
    environment = {**os.environ, **SERIAL, **(tool.environment(trace, True) if tool else {})}
    if tool:
        tool.log.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(dir=os.environ.get("BENCH_DATA", "/dev/shm")) as data:
        start = time.perf_counter()
        subprocess.run(command, env=environment, cwd=data, capture_output=True, check=True)
        return (time.perf_counter() - start) * 1e3, data


def require_data_files(command, tool):
    _, data = run_under(command, tool, trace=False)
    if data.encode() not in output(tool.counters):
        sys.exit(f"{tool.log.name} lacks the files of {command[0]}")


def program_rows(bench, name):
    command = shlex.split(PROGRAMS[name])
    need(command[0])
    for tool in bench.tools if name != "imports" else []:
        require_data_files(command, tool)
    profiled = [(tool, trace) for trace in (False, True) for tool in bench.tools]
    ways = [(None, False), *profiled, (None, False)]
    turns = [[run_under(command, *way)[0] for way in ways] for _ in range(ROUNDS)]
    differences = zip(*([each - bare for each in times] for bare, *times in turns))
    *added, noise = map(statistics.median, differences)
    tools = len(bench.tools)
    yield Row(f"{name}: ms bare", statistics.median(turn[0] for turn in turns))
    yield Row(f"{name}: ms between two bare runs", abs(noise))
    yield Row(f"{name}: ms added by counting", *added[:tools])
    yield Row(f"{name}: ms added by tracing", *added[tools:])


GROUPS = {name: lambda bench, name=name: program_rows(bench, name) for name in PROGRAMS}
