"""Runs seeded random programs, and compares iosonde conflicts with a search of all pairs of steps.

Usage: check_conflicts.py SEED PROGRAMS PROCESSES COMMAND...     COMMAND starts programs/turns.c
"""

import json
import random
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

SIZE, STEPS, SLOTS = 120, 200, 3
KINDS = {
    (True, False): "read-after-write",
    (True, True): "write-after-write",
    (False, True): "write-after-read",
}
CLOSES = {"close", "fclose", "close_range"}
FLUSHES = {"fflush", "fseek", "fclose"}
WRITES = {"pwrite", "append", "fwrite"}


@dataclass(eq=False)
class File:
    name: str
    extent: int = 0


@dataclass
class Step:
    process: int
    call: str
    slot: int = 0
    a: object = 0
    b: object = 0
    file: object = None
    mode: str = ""
    party: int = 0
    bytes: range = range(0)
    truncates: bool = False


def some_range(chance):
    offset = chance.randrange(SIZE)
    return chance.choice([(offset, chance.randint(1, 6))] * 10 + [(offset, 30), (0, SIZE)])


def opening(chance, step, names, path):
    if path in names and chance.random() < 0.3:
        step.call, step.b = "fopen", chance.choice(["r+", "r+", "r", "w+"])
    else:
        step.call, step.b = "open", chance.choice("------ats")
    step.a, step.mode, step.file = path, step.b, names.setdefault(path, File(path))


def choose_call(chance, step, calm):
    rare = chance.random() > calm
    if step.mode in ("r+", "w+", "r"):
        usual = ["fread" if step.mode == "r" else "fwrite"] * 3 + ["fseek"]
        step.call = chance.choice(["fflush", "fflushall", "fsync", "fclose"] if rare else usual)
        step.a = chance.randrange(SIZE if step.call == "fseek" else 8)
    elif rare:
        step.call = chance.choice(["fsync", "sys_fsync", "close", "close_range", "ftruncate"])
        step.a = chance.randrange(SIZE)
    else:
        step.call = chance.choice(["pread", "append" if step.mode == "a" else "pwrite"])
        step.a, step.b = (3, 0) if step.call == "append" else some_range(chance)


def program(chance, number, processes):
    paths = [f"{number}.{letter}" for letter in "abc"[: chance.randint(1, 3)]]
    names, opened, calm = {}, {}, chance.choice([0.5, 0.8, 0.97])
    for _ in range(STEPS):
        step = Step(chance.randrange(processes), "", chance.randrange(SLOTS))
        path, target, key = chance.choice(paths), chance.choice(paths), (step.process, step.slot)
        if path in names and chance.random() > 0.98:
            step.call, step.a, file = "unlink", path, names.pop(path)
            if target != path:
                step.call, step.b, names[target], file.name = "rename", f"./{target}", file, target
        elif key in opened:
            step.file, step.mode = opened[key].file, opened[key].mode
            choose_call(chance, step, calm)
        else:
            opening(chance, step, names, path)
            opened[key] = step
        if step.call in CLOSES:
            del opened[key]
        yield step
    for (process, slot), it in opened.items():
        yield Step(process, "fclose" if it.call == "fopen" else "close", slot, file=it.file)


def place(steps, lines):
    for number, party, offset, size in sorted([*map(int, line.split())] for line in lines):
        step = steps[number]
        step.party, step.bytes = party, range(offset, offset + size)
        if size:
            step.file.extent = max(step.file.extent, offset + size)
        elif step.call == "ftruncate" or ("open" in step.call and step.mode in ("t", "w+")):
            kept = step.a if step.call == "ftruncate" else 0
            step.bytes, step.truncates = range(kept, step.file.extent), True
            step.file.extent = min(step.file.extent, kept)


def is_ordered(first, between, second, semantics):
    """`between` ends with the second step, which may be an open that truncates."""
    stage = "buffered" if first.call == "fwrite" else "written"
    if first.call in WRITES and first.mode == "s" and semantics == "commit":
        return True
    for step in between:
        is_own = step.process == first.process and step.file is first.file
        flushes = step.call == "fflushall" and step.process == first.process
        if stage == "buffered" and (flushes or (is_own and step.call in FLUSHES)):
            stage = "written"
        syncs = "fsync" in step.call and semantics == "commit"
        if stage == "written" and is_own and (syncs or step.call in CLOSES):
            stage = "settled"
        reopens = step.process == second.process and step.file is first.file and "open" in step.call
        if stage == "settled" and (semantics == "commit" or (semantics == "session" and reopens)):
            return True
    return False


def all_pairs(steps, semantics):
    for j, second in enumerate(steps):
        for i, first in enumerate(steps[:j] if second.bytes else []):
            kind = KINDS.get((first.call in WRITES, second.call in WRITES or second.truncates))
            if first.file is not second.file or first.process == second.process or first.truncates:
                continue
            if not kind or (kind == "write-after-write" and second.call == "append"):
                continue
            shared = set(first.bytes) & set(second.bytes)
            if shared and not is_ordered(first, steps[i + 1 : j + 1], second, semantics):
                yield first, second, kind, shared


def compare(pairs, *options):
    found = json.loads(
        subprocess.check_output(["iosonde", "conflicts", "--format=json", *options, "log"])
    )
    real, listed, ends = set(), set(), defaultdict(lambda: -1)
    for first, second, kind, shared in pairs:
        real |= {(first.party, first.file.name, kind, second.party, byte) for byte in shared}
    for it in found["conflicts"]:
        first, second = (it[side].get("process", it[side]["rank"]) for side in ("first", "second"))
        key = first, Path(it["file"]).name, it["kind"], second
        assert ends[key] < it["offset"], ("ranges are not joined", it)
        ends[key] = it["offset"] + it["bytes"]
        listed |= {(*key, byte) for byte in range(it["offset"], ends[key])}
    assert listed <= real, (options, "false", sorted(listed - real)[:5])
    missed = real - listed
    assert not missed, (options, "missed", sorted(missed)[:5])
    assert found["accesses_in_conflict"] == len({id(pair[1]) for pair in pairs}), options
    totals = defaultdict(set)
    for _, name, kind, _, byte in real:
        totals[name, kind].add(byte)
    for file in found["files"]:
        for kind in KINDS.values():
            expected = len(totals[Path(file["name"]).name, kind])
            assert file[f"{kind.replace('-', '_')}_bytes"] == expected
    assert not found["notices"], found["notices"]
    assert {it[2] for it in real} == set(KINDS.values())


def main(seed, count, processes, *command):
    chance = random.Random(seed)
    programs = [list(program(chance, number, int(processes))) for number in range(int(count))]
    steps = [step for steps in programs for step in steps]
    lines = (f"{it.process} {it.call} {it.slot} {it.a} {it.b}\n" for it in steps)
    Path("script").write_text("".join(lines))
    run = ["iosonde", "run", "--trace", "-o", "log", "--", *command, "script", processes]
    place(steps, subprocess.check_output(run, text=True).splitlines())
    for semantics in "none", "session", "commit":
        pairs = [pair for steps in programs for pair in all_pairs(steps, semantics)]
        compare(pairs, "--semantics", semantics)
    if any(step.party == 1 for step in steps):
        compare([pair for pair in pairs if 1 in (pair[0].party, pair[1].party)], "--rank=1")


main(*sys.argv[1:])
