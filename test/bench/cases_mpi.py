"""The mpi layer: off, counting, and tracing beside EZTrace."""

import shutil
import sys

from harness import Row, figures, medians, output

CALLS = 600_000


def run(bench, environment=None, prefix=()):
    """total_ns also spreads the writing of the trace, at the end, over the calls."""
    bench.ours.log.unlink(missing_ok=True)
    shutil.rmtree(bench.work / "eztrace", ignore_errors=True)
    command = [*prefix, bench.program("workload"), "sendrecv", CALLS, bench.work]
    found = figures(command, environment)
    return {**found, "total_ns": found["mean_added_ns"] + found["finalize_ms"] * 1e6 / CALLS}


def mpi(bench):
    on = {"IOSONDE_ENABLE": "mpi"}
    ways = {
        "off": (bench.ours.environment(),),
        "counting": (bench.ours.environment() | on,),
        "eztrace": ({}, ["eztrace", "-t", "mpich", "-o", bench.work / "eztrace"]),
        "tracing": (bench.ours.environment(trace=True) | on,),
    }
    if not shutil.which("eztrace"):
        del ways["eztrace"]
    turns = [[run(bench, *way) for way in ways.values()] for _ in range(5)]
    found = dict(zip(ways, map(medians, zip(*turns))))
    if output(bench.ours.events).count(b",MPI_Sendrecv,") != CALLS:
        sys.exit("the trace lacks calls of MPI_Sendrecv")
    yield Row("MPI_Sendrecv, layer off: ns added a call", found["off"]["added_ns"], most=3)
    yield Row("MPI_Sendrecv, counted: ns added a call", found["counting"]["added_ns"])
    for what, key in (("ns added a call", "added_ns"), ("with the log written", "total_ns")):
        peer = found["eztrace"][key] if "eztrace" in found else None
        yield Row(f"traced MPI_Sendrecv, beside EZTrace: {what}", found["tracing"][key], peer, 2)


GROUPS = {"mpi": mpi}
