"""Findings on the real file system: is each raised, and is its estimate what the fix gains?"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import MPICC, MPIEXEC, Row, medians, output

SOURCES = Path(__file__).parents[1] / "programs"

# The workload, the finding that it should raise, and its scale.
COMMONEST = [
    ("small-requests", "small-requests", 256),
    ("small-reads", "small-requests", 256),
    ("metadata", "metadata", 400),
    ("frequent-sync", "frequent-sync", 20),
]
SERIAL = {
    "misaligned": 32,
    "random-access": 256,
    "reread": 16,
    "many-files": 20,
    "stdio-bulk": 64,
    "failed-calls": 400,
    "unseen-io": 4,
}
PARALLEL = {
    "imbalance": 16,
    "single-writer": 16,
    "straggler": 48,
    "lock-wait": 10,
    "independent-mpiio": 16,
    "collective-fallback": 32,
    "amplification": 32,
}


def command_of(bench, habit):
    is_parallel = habit in PARALLEL
    program = bench.work / ("rank_habits" if is_parallel else "habits")
    if not program.exists():
        source, compiler = SOURCES / f"{program.name}.c", MPICC if is_parallel else "cc"
        output([compiler, "-O2", "-D_GNU_SOURCE", "-pthread", source, "-o", program])
        (bench.work / "input").write_bytes(bytes(16 << 20))
    return [*([MPIEXEC, "-n", "2"] if is_parallel else []), program, habit]


def milliseconds_of(bench, command):
    place = bench.work / "data"
    place.mkdir()
    os.link(bench.work / "input", place / "input")
    done = subprocess.run(command, cwd=place, capture_output=True, text=True)
    shutil.rmtree(place)
    if done.returncode:
        sys.exit(f"{command[-3]} failed: {done.stderr[-300:]}")
    return float(done.stdout.partition("=")[2])


def run(bench, habit, finding, form, scale):
    """The workload's milliseconds without iosonde, and those that the finding puts at stake."""
    iosonde, log = bench.ours.prefix / "bin/iosonde", bench.ours.log
    command = [*command_of(bench, habit), form, str(scale)]
    log.unlink(missing_ok=True)
    milliseconds_of(bench, [iosonde, "run", "-o", log, "--", *command])
    findings = json.loads(output([iosonde, "summary", "--json", log]))["findings"]
    stake = sum(each["seconds"] for each in findings if each["id"] == finding)
    return {"ms": milliseconds_of(bench, command), "stake": stake * 1e3}


def compare_twins(bench, habit, finding, scale, rounds):
    """The medians of the bad form's figures and of its twin's, which run in turns."""
    once = partial(run, bench, habit, finding, scale=scale)
    turns = [(once(form="bad"), once(form="good")) for _ in range(rounds)]
    return [medians(runs) for runs in zip(*turns)]


def rows(habit, bad, good):
    yield Row(f"{habit}: ms estimated", bad["stake"])
    yield Row(f"{habit}: ms gained", bad["ms"] - good["ms"])
    wrong = (not bad["stake"]) + bool(good["stake"])
    yield Row(f"{habit}: forms judged wrongly", wrong, most=0)


def estimates(bench):
    for habit, finding, scale in COMMONEST:
        bad, good = compare_twins(bench, habit, finding, scale, rounds=5)
        yield from rows(habit, bad, good)
        factor = max(bad["stake"], 0.1) / max(bad["ms"] - good["ms"], 0.1)
        yield Row(f"{habit}: factor between them", max(factor, 1 / factor), most=2)


def other_findings(bench):
    for habit, scale in (SERIAL | PARALLEL).items():
        yield from rows(habit, *compare_twins(bench, habit, habit, scale, rounds=3))


GROUPS = {"estimates": estimates, "findings": other_findings}
