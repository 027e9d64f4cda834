"""Every subcommand and output format, on a log and on one ten times as large in some direction.

The figure is the growth. ONLY=REGEX picks rows by their names. The prefix must be a build tree.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile

from harness import Row, multiply_log, usage_of

MOST_GROWTH = 15  # ten times the work, and some room for sorting and for the caches
ROUNDS = 3

# The smaller job's processes, threads, files a thread, calls a file and name size; which one grows.
DIRECTIONS = {
    "files": ((1, 1, 4000, 2, 8), 2),
    "events": ((1, 1, 4, 25_000, 8), 3),
    "threads": ((1, 100, 1, 200, 8), 1),
    "processes": ((30, 1, 2, 100, 8), 0),
    "name bytes": ((1, 1, 4000, 2, 22), 4),
    "ranks": ((1, 1, 1, 50, 8), None),
}
RANKS = 1000

COMMANDS = [
    "summary LOG",
    "summary --json LOG",
    *(f"parse --format {name} LOG" for name in ("text", "csv", "json")),
    *(f"parse --total --format {name} LOG" for name in ("text", "csv", "json")),
    *(f"trace --format {name} LOG" for name in ("text", "csv", "jsonl", "dxt", "recorder")),
    "report -o OUT LOG",
    *(f"export --to {name} -o OUT LOG" for name in ("perfetto", "otf2", "projections", "darshan")),
    "diff LOG LOG",
    "diff --json LOG LOG",
    "jobs LOG",
    "merge -o OUT LOG",
    *(f"convert {how} -o OUT LOG" for how in ("--compress=bzip2", "--layer=posix", "--anonymize")),
    "conflicts LOG",
    "config LOG",
]


def cost_of(command):
    """Processor milliseconds, and peak MiB."""
    usage = usage_of(command)
    return 1e3 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024


def recover_job(bench, shape, log):
    """Runs a job that is killed, and returns the cost of making its log."""
    program = bench.program("shaped_job", compiler="cc")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as place:
        settings = {"IOSONDE_SPOOL_DIR": place, "IOSONDE_NON_MPI": "1"}
        environment = {**os.environ, **bench.ours.environment(trace=True), **settings}
        job = subprocess.run([program, *map(str, shape)], env=environment, cwd=place)
        if job.returncode != -signal.SIGKILL:
            sys.exit(f"shaped_job {shape} failed")
        command = bench.ours.prefix / "bin/iosonde"
        return cost_of(
            ["/usr/bin/env", f"IOSONDE_SPOOL_DIR={place}", command, "recover", "-o", log]
        )


def make_logs(bench, direction):
    """Returns both logs, and the costs of recovering them if that is how they were made."""
    shape, growing = DIRECTIONS[direction]
    logs = [bench.work / f"{direction} {times}.iosonde" for times in (1, 10)]
    if growing is None:
        recover_job(bench, shape, bench.work / "one-rank.iosonde")
        for log, times in zip(logs, (1, 10)):
            multiply_log(bench, bench.work / "one-rank.iosonde", RANKS * times, log)
        return logs, None
    larger = [figure * 10 if place == growing else figure for place, figure in enumerate(shape)]
    return logs, [recover_job(bench, job, log) for job, log in zip((shape, larger), logs)]


def least_cost(bench, command, log):
    costs = []
    for _ in range(ROUNDS):
        (bench.work / "made").mkdir()
        names = {"LOG": log, "OUT": bench.work / "made/out"}
        words = [names.get(word, word) for word in command.split()]
        costs.append(cost_of([bench.ours.prefix / "bin/iosonde", *words]))
        shutil.rmtree(bench.work / "made")
    return min(costs)


def growth_rows(name, costs):
    for unit, small, large in zip(("ms", "MiB"), *costs):
        yield Row(f"{name}: {small:.0f} to {large:.0f} {unit}", large / small, most=MOST_GROWTH)


def subcommands(bench):
    is_wanted = re.compile(os.environ.get("ONLY", "")).search
    for direction in DIRECTIONS:
        logs, recoveries = make_logs(bench, direction)
        if recoveries and is_wanted(f"{direction}, recover"):
            yield from growth_rows(f"{direction}, recover", recoveries)
        for command in COMMANDS:
            name = f"{direction}, " + re.sub(r" (--format|--to|-o OUT|LOG)\b", "", command)
            if is_wanted(name):
                yield from growth_rows(name, [least_cost(bench, command, log) for log in logs])


GROUPS = {"subcommands": subcommands}
