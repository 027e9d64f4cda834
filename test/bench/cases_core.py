"""POSIX and STDIO: counting, tracing, reading the log, and the start and end of a job."""

import statistics
import subprocess
import sys
import time

from harness import MPIEXEC, Row, compared, figures, medians, milliseconds, output

CALLS = 600_000
MANY_FILES_CALLS = 150_000  # three calls a file

# For each case: the counter that proves nothing was dropped, and its value for each call.
PROOF = {
    "pwrite": ("POSIX_WRITES", 1.0),
    "pread-random": ("POSIX_READS", 1.0),
    "pwrite-threads": ("POSIX_WRITES", 2.0),
    "fwrite": ("STDIO_WRITES", 1.0),
    "reopen": ("POSIX_OPENS", 0.5),
    "many-files": ("POSIX_WRITES", 1 / 3),
}


def calls_in(case):
    return MANY_FILES_CALLS if case == "many-files" else CALLS


def run_workload(bench, case, environment, calls=None):
    data = bench.work / case
    data.mkdir(exist_ok=True)
    return figures([bench.program("workload"), case, calls or calls_in(case), data], environment)


def require_every_call(tool, case, trace):
    counter, per_call = PROOF[case]
    expected = round(calls_in(case) * per_call)
    rows = (line.split(b"\t") for line in output(tool.counters).splitlines())
    seen = (row for row in rows if len(row) > 5 and b"/seen." in row[5])
    found = sum(int(row[4]) for row in seen if row[3] == counter.encode())
    if trace:
        events = output(tool.events)
        found = min(found, sum(events.count(mark) for mark in tool.event_marks))
    if found < expected:
        sys.exit(f"{tool.log.name} holds {found} of {expected} calls of {case}")


def measure(bench, case, trace=False, rounds=5):
    """Each tool's median figures. total_ns also spreads start-up and the log over the calls."""
    bare, runs = run_workload(bench, case, {}), [[] for _ in bench.tools]
    for _ in range(rounds):
        for tool, its_runs in zip(bench.tools, runs):
            tool.log.unlink(missing_ok=True)
            run = run_workload(bench, case, tool.environment(trace, case == "many-files"))
            ends_ms = sum(run[end] - bare[end] for end in ("init_ms", "finalize_ms"))
            run["total_ns"] = run["mean_added_ns"] + max(ends_ms, 0) * 1e6 / calls_in(case)
            run["added_mib"] = (run["rss_kib"] - bare["rss_kib"]) / 1024
            run["log_kib"] = tool.log.stat().st_size / 1024
            its_runs.append(run)
    for tool in bench.tools:
        require_every_call(tool, case, trace)
    return [medians(its_runs) for its_runs in runs]


def profile(bench):
    for case in ("pwrite", "pread-random", "pwrite-threads", "fwrite", "reopen"):
        wanted = 2 if case == "reopen" else 4
        yield compared(f"{case}: ns added a call", measure(bench, case), "added_ns", wanted)
    results = measure(bench, "many-files")
    yield compared("50,000 files: ns a call with the log written", results, "total_ns", 3)
    yield compared("50,000 files: MiB added", results, "added_mib", 2)
    yield compared("50,000 files: KiB of log", results, "log_kib", 2)


def trace(bench):
    for case, smaller in (("pwrite", 5), ("pread-random", 2)):
        results = measure(bench, case, trace=True)
        yield compared(f"traced {case}: ns a call with the log written", results, "total_ns", 8)
        yield compared(f"traced {case}: KiB of log", results, "log_kib", smaller)
        yield compared(f"traced {case}: MiB added", results, "added_mib", 2)


def read(bench):
    for what, case, verb in (
        ("print 600,000 events", "pread-random", "events"),
        ("print 50,000 files", "many-files", "counters"),
        ("total 50,000 files", "many-files", "totals"),
    ):
        measure(bench, case, trace=verb == "events", rounds=1)
        turns = [[milliseconds(getattr(tool, verb)) for tool in bench.tools] for _ in range(5)]
        results = [{"ms": statistics.median(times)} for times in zip(*turns)]
        yield compared(f"{what}: ms", results, "ms", 3)


def ends(bench):
    """MPI's own start varies by far more than is added, so this takes many pairs of runs."""
    variables = [f"{name}={value}" for name, value in bench.ours.environment().items()]
    launch, idle = [MPIEXEC, "-n", "2", "env"], bench.program("idle")
    added = []
    for _ in range(200):
        bench.ours.log.unlink(missing_ok=True)
        with_library = figures([*launch, *variables, idle])["ends_ms"]
        added.append(with_library - figures([*launch, idle])["ends_ms"])
    yield Row("MPI_Init and MPI_Finalize, two ranks: ms added", statistics.median(added), most=2)


def long_trace(bench):
    """The writer's figure is all of its memory, MPI's included."""
    calls = 100_000_200
    run = run_workload(bench, "fwrite", bench.ours.environment(trace=True), calls)
    yield Row("100 million events: MiB to write them", run["rss_kib"] / 1024, most=64)
    yield Row("100 million events: MiB of log", bench.ours.log.stat().st_size / 2**20)
    start, printed, peak_kib = time.perf_counter(), 0, 0
    command = [*bench.ours.events, "--function", "fwrite"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
        while block := reader.stdout.read(1 << 24):
            printed += block.count(b"\n")
            with open(f"/proc/{reader.pid}/status") as status:
                peaks = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
            peak_kib = max([peak_kib, *peaks])
    yield Row("100 million events: MiB to print them", peak_kib / 1024, most=64)
    yield Row("100 million events: s to print them", time.perf_counter() - start)
    yield Row("100 million events: lost", abs(calls + 1 - printed), most=0)


GROUPS = {"profile": profile, "trace": trace, "read": read, "ends": ends, "long-trace": long_trace}
