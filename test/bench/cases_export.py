"""iosonde export beside iosonde trace, on a million events. The prefix must be a build tree."""

import shutil

from harness import Row, output, usage_of

FORMATS = ("perfetto", "otf2", "projections")
ROUNDS = 5


def least_cost(command, made):
    """User processor milliseconds, and peak MiB."""
    usages = []
    for _ in range(ROUNDS):
        usages.append(usage_of(command))
        shutil.rmtree(made, ignore_errors=True)
    return min((1e3 * usage.ru_utime, usage.ru_maxrss / 1024) for usage in usages)


def exports(bench):
    iosonde, log, made = bench.ours.prefix / "bin/iosonde", bench.ours.log, bench.work / "export"
    copying = ["dd", "if=/dev/zero", f"of={bench.work}/a", "bs=8", "count=500000", "status=none"]
    log.unlink(missing_ok=True)
    output([iosonde, "run", "--trace", "-o", log, "--", *copying])
    printing, _ = least_cost([iosonde, "trace", "--format=jsonl", log], made)
    for name in FORMATS:
        place = "-" if name == "perfetto" else made
        time, memory = least_cost([iosonde, "export", "--to", name, "-o", place, log], made)
        yield Row(f"{name}: {time:.0f} ms, over trace --format jsonl", time / printing, most=4)
        yield Row(f"{name}: peak MiB", memory, most=64)


GROUPS = {"export": exports}
