"""Runs the cases of workload.c under each tool, and checks that its log holds every call."""

import shutil
import sys
from dataclasses import dataclass

from harness import figures, medians, output


@dataclass
class Case:
    counter: str  # proves that nothing was dropped
    share: float = 1  # its value for each call
    calls: int = 120_000
    peer_sees: bool = True  # Darshan 3.5 wraps none of glibc 2.33's stat calls


CASES = {
    "pwrite": Case("POSIX_WRITES", calls=600_000),
    "pread-random": Case("POSIX_READS", calls=600_000),
    "pwrite-threads": Case("POSIX_WRITES", 2, 600_000),
    "pwrite-16-threads": Case("POSIX_WRITES", 16, 30_000),
    "lseek-write": Case("POSIX_WRITES", 1 / 2),
    "append": Case("POSIX_WRITES"),
    "fstat": Case("POSIX_STATS", peer_sees=False),
    "stat": Case("POSIX_STATS", peer_sees=False),
    "stat-deep": Case("POSIX_STATS", peer_sees=False),
    "stat-symlink": Case("POSIX_STATS", peer_sees=False),
    "stat-missing": Case("POSIX_FAILED_CALLS", peer_sees=False),
    "reopen": Case("POSIX_OPENS", 1 / 2, 600_000),
    "reopen-deep": Case("POSIX_OPENS", 1 / 2),
    "replace": Case("POSIX_OPENS", 1 / 4, 30_000),
    "many-files": Case("POSIX_WRITES", 1 / 3, 150_000),
    "fwrite": Case("STDIO_WRITES", calls=600_000),
    "fputc": Case("STDIO_WRITES", calls=1_200_000),
    "fgetc": Case("STDIO_READS", calls=1_200_000),
    "fgets": Case("STDIO_READS", calls=600_000),
    "fprintf": Case("STDIO_WRITES", calls=600_000),
    "fscanf": Case("STDIO_READS", calls=600_000),
    "fopen": Case("STDIO_OPENS", 1 / 2),
    "mpi-write": Case("MPIIO_INDEP_WRITES"),
}


def run_workload(bench, name, environment, calls=None, program=None):
    data = bench.work / name
    data.mkdir(exist_ok=True)
    program = program or bench.program("workload")
    return figures([program, name, calls or CASES[name].calls, data], environment)


def require_every_call(tool, name, trace):
    case = CASES[name]
    expected = round(case.calls * case.share)
    rows = (line.split(b"\t") for line in output(tool.counters).splitlines())
    seen = (row for row in rows if len(row) > 5 and b"/seen." in row[5])
    found = sum(int(row[4]) for row in seen if row[3] == case.counter.encode())
    if trace:
        found = min(found, output(tool.events).count(b"\n"))
    if found < expected:
        sys.exit(f"{tool.log.name} holds {found} of {expected} calls of {name}")


def measure(bench, name, trace=False, rounds=5, tools=None):
    """Each tool's median figures. total_ns also spreads start-up and the log over the calls."""
    tools = tools or bench.tools
    bare, runs = run_workload(bench, name, {}), [[] for _ in tools]
    for _ in range(rounds):
        for tool, its_runs in zip(tools, runs):
            tool.log.unlink(missing_ok=True)
            run = run_workload(bench, name, tool.environment(trace, name == "many-files"))
            ends_ms = sum(run[end] - bare[end] for end in ("init_ms", "finalize_ms"))
            run["total_ns"] = run["mean_added_ns"] + max(ends_ms, 0) * 1e6 / CASES[name].calls
            run["added_mib"] = (run["rss_kib"] - bare["rss_kib"]) / 1024
            run["log_kib"] = tool.log.stat().st_size / 1024
            its_runs.append(run)
    for tool in tools:
        require_every_call(tool, name, trace)
    shutil.rmtree(bench.work / name)
    return [medians(its_runs) for its_runs in runs]
