"""iosonde jobs over a site's tree, beside darshan-parser --total on each log.

$JOBS_LOGS is the number of logs of each kind (default 10000). They are copies of the logs of one
small MPI job. The parser runs on one log at a time, so processor time is compared too.
"""

import os
import resource
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from harness import MPICC, MPIEXEC, Row, output

EXAMPLE = Path(__file__).resolve().parents[2] / "doc/examples/checkpoint.c"
LOGS = int(os.environ.get("JOBS_LOGS", 10_000))


def make_tree(bench, tool):
    program, tree = bench.work / "checkpoint", bench.work / f"tree{tool.log.suffix}"
    if not program.exists():
        output([MPICC, "-O2", EXAMPLE, "-o", program])
    tool.log.unlink(missing_ok=True)
    settings = [f"{name}={value}" for name, value in tool.environment().items()]
    output([MPIEXEC, "-n", 2, "env", "-C", bench.work, *settings, program])
    for number in range(LOGS):
        day = tree / f"2026/{number % 12 + 1}/{number // 12 % 28 + 1}"
        day.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tool.log, day / f"job-{number}{tool.log.suffix}")
    return tree


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(command):
    """Microseconds a log, of wall time and of processor time."""
    used, start = children_seconds(), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1e6 / LOGS, (children_seconds() - used) * 1e6 / LOGS


def jobs(bench):
    trees = [make_tree(bench, tool) for tool in bench.tools]
    peer = None, None
    for darshan, tree in zip(bench.tools[1:], trees[1:]):
        peer = cost(["find", tree, "-type", "f", "-exec", *darshan.totals[:-1], "{}", ";"])
    for name, tree in zip(("iosonde", "Darshan"), trees):
        command = [bench.ours.prefix / "bin/iosonde", "jobs", tree]
        if output(command).count(b"\n") != LOGS + 1:
            raise SystemExit(f"iosonde jobs does not list all of {tree}")
        wall, used = map(statistics.median, zip(*(cost(command) for _ in range(5))))
        yield Row(f"jobs, {LOGS:,} {name} logs: us a log", wall, peer[0], 10)
        yield Row(f"jobs, {LOGS:,} {name} logs: CPU us a log", used, peer[1], 10)


GROUPS = {"jobs": jobs}
