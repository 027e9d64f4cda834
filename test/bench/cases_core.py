"""POSIX and STDIO: counting, tracing, reading the log, and the start and end of a job."""

import statistics
import subprocess
import time

from harness import MPIEXEC, Row, compared, figures, milliseconds
from workloads import measure, run_workload


def profile(bench):
    for case in ("pwrite", "pread-random", "pwrite-threads", "fwrite", "reopen"):
        wanted = 2 if case == "reopen" else 5
        yield compared(f"{case}: ns added a call", measure(bench, case), "added_ns", wanted)
    results = measure(bench, "many-files")
    yield compared("50,000 files: ns a call with the log written", results, "total_ns", 3)
    yield compared("50,000 files: MiB added", results, "added_mib", 2)
    yield compared("50,000 files: KiB of log", results, "log_kib", 2)


def trace(bench):
    for case, smaller in (("pwrite", 5), ("pread-random", 2)):
        results = measure(bench, case, trace=True)
        yield compared(f"traced {case}: ns a call with the log written", results, "total_ns", 10)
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
