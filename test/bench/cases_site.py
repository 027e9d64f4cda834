"""What the library adds to the start of any process, when a whole shell preloads it."""

import os
import statistics
import time

from harness import Row

PAIRS = 2000


def microseconds_to_run(environment):
    start = time.perf_counter()
    os.waitpid(os.posix_spawn("/bin/true", ["true"], environment), 0)
    return (time.perf_counter() - start) * 1e6


def start(bench):
    preloaded = {"LD_PRELOAD": str(bench.ours.environment()["LD_PRELOAD"])}
    added = [microseconds_to_run(preloaded) - microseconds_to_run({}) for _ in range(PAIRS)]
    yield Row("A process without MPI: us added to its start", statistics.median(added), most=500)


GROUPS = {"start": start}
