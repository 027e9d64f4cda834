"""The kinds of call that the groups profile and trace leave out, and the linked runtime."""

import statistics

from harness import MPICC, Row, compared, output
from workloads import CASES, measure, require_every_call, run_workload

ELSEWHERE = {"pwrite", "pread-random", "pwrite-threads", "fwrite", "reopen", "many-files"}
MOST_FOR_A_CHARACTER = 10


def calls(bench):
    for name, case in CASES.items():
        if name in ELSEWHERE:
            continue
        results = measure(bench, name, rounds=3, tools=None if case.peer_sees else [bench.ours])
        yield compared(f"{name}: ns added a call", results, "added_ns", None)
        if name in ("fputc", "fgetc"):
            yield Row(f"{name}: the same", results[0]["added_ns"], most=MOST_FOR_A_CHARACTER)


def traced_calls(bench):
    """DXT traces only reads and writes of descriptors, so most of these have no peer."""
    for name in ("append", "stat", "reopen", "fputc", "fwrite", "fprintf", "mpi-write"):
        tools = None if name == "append" else [bench.ours]
        results = measure(bench, name, trace=True, rounds=3, tools=tools)
        yield compared(f"traced {name}: ns a call with the log written", results, "total_ns", None)


def linked_workload(bench, *options):
    linker = bench.ours.prefix / "share/iosonde/with-iosonde"
    source, program = bench.source("workload"), bench.work / f"linked{len(options)}"
    output([linker, *options, MPICC, "-O2", "-D_GNU_SOURCE", "-pthread", source, "-o", program])
    return program


def added_when_linked(bench, program, name, trace):
    environment = {**bench.ours.environment(trace), "LD_PRELOAD": ""}
    added = []
    for _ in range(3):
        bench.ours.log.unlink(missing_ok=True)
        added.append(run_workload(bench, name, environment, program=program)["added_ns"])
    require_every_call(bench.ours, name, trace)
    return statistics.median(added)


def linked(bench):
    for way, options in (("shared", ()), ("static", ("--static-libraries",))):
        program = linked_workload(bench, *options)
        for name in ("pwrite", "stat", "fputc", "mpi-write"):
            added = added_when_linked(bench, program, name, trace=False)
            yield Row(f"linked, {way}, {name}: ns added a call", added)
        added = added_when_linked(bench, program, "pwrite", trace=True)
        yield Row(f"linked, {way}, traced pwrite: ns added a call", added)


GROUPS = {"calls": calls, "traced-calls": traced_calls, "linked": linked}
