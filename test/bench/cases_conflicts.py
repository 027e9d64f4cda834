"""iosonde conflicts where all pairs would be quadratic. The figure is the growth."""

import subprocess
import tempfile

from cases_subcommands import growth_rows, least_cost

CALLS = {"same": 100_000, "random": 100_000, "fragments": 8_000}


def cost(bench, pattern, calls):
    log = bench.work / f"{pattern}-{calls}.iosonde"
    run = [bench.ours.prefix / "bin/iosonde", "run", "--trace", "-o", log, "--"]
    program = bench.program("sharing_job", compiler="cc")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as place:
        subprocess.run([*run, program, pattern, str(calls)], cwd=place, check=True)
    return least_cost(bench, "conflicts LOG", log)


def conflicts(bench):
    for pattern, calls in CALLS.items():
        costs = [cost(bench, pattern, calls * times) for times in (1, 10)]
        yield from growth_rows(f"{pattern}, {calls:,} calls and ten times that", costs)


GROUPS = {"conflicts": conflicts}
