"""What the benchmark's cases are made of."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
MPICC = os.environ.get("MPICC", "mpicc.mpich")
MPIEXEC = os.environ.get("MPIEXEC", "mpiexec.mpich")


class Unavailable(Exception):
    """Names what a group needs, and the machine lacks."""


def need(program):
    if not shutil.which(program):
        raise Unavailable(program)
    return program


@dataclass
class Row:
    what: str
    ours: float
    peer: float | None = None
    least_ratio: float | None = None  # of the peer's figure to ours
    most: float | None = None  # for a figure that has no peer


def output(command, environment=None):
    words = [str(word) for word in command]
    done = subprocess.run(words, env={**os.environ, **(environment or {})}, capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed: {done.stderr.decode(errors='replace')[-300:]}")
    return done.stdout


def figures(command, environment=None):
    """The NAME=NUMBER words that a workload prints."""
    words = (word.partition("=") for word in output(command, environment).decode().split())
    return {name: float(number) for name, _, number in words if number}


def medians(runs):
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def milliseconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1e3


def usage_of(command):
    """Its peak memory is at least this script's, which the kernel counts across exec."""
    words = [str(word) for word in command]
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    _, status, usage = os.wait4(os.posix_spawn(words[0], words, os.environ, file_actions=quiet), 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return usage


def multiply_log(bench, model, ranks, log):
    """See made_up_log.c. The prefix must be a build tree."""
    libraries = [f"-I{SOURCE}", bench.ours.prefix / "common/libcommon.a", "-lz", "-lm"]
    output([bench.program("made_up_log", *libraries, compiler="cc"), model, ranks, log])


class Iosonde:
    def __init__(self, prefix, work):
        self.prefix, self.log = prefix, work / "ours.iosonde"
        command = prefix / "bin/iosonde"
        self.counters = [command, "parse", self.log]
        self.totals = [command, "parse", "--total", self.log]
        self.events = [command, "trace", "--format", "csv", self.log]

    def environment(self, trace=False, many_files=False):
        return {
            "LD_PRELOAD": str(self.prefix / "lib/libiosonde.so"),
            "IOSONDE_LOG_FILE": str(self.log),
            "IOSONDE_TRACE": str(int(trace)),
            "IOSONDE_QUIET": "1",
        }


class Darshan:
    """Its limits are raised just enough that it too keeps every file and event. Left alone, it
    would also ignore /dev/shm."""

    def __init__(self, prefix, work):
        self.prefix, self.log, self.config = prefix, work / "peer.darshan", work / "darshan.conf"
        self.counters = [prefix / "bin/darshan-parser", self.log]
        self.totals = [prefix / "bin/darshan-parser", "--total", self.log]
        self.events = [prefix / "bin/darshan-dxt-parser", self.log]

    def environment(self, trace=False, many_files=False):
        for_trace = "MOD_ENABLE DXT_POSIX\nMAX_RECORDS 40000 DXT_POSIX\nMODMEM 96\n"
        for_files = "MAX_RECORDS 51000 POSIX\nMODMEM 48\nNAMEMEM 6\n"
        both = "MOD_ENABLE DXT_POSIX,DXT_MPIIO\nMAX_RECORDS 51000 POSIX,DXT_POSIX,DXT_MPIIO\n"
        texts = ["", for_files, for_trace, f"{both}MODMEM 256\nNAMEMEM 6\n"]
        self.config.write_text("NAME_INCLUDE ^/dev/shm/ *\n" + texts[2 * trace + many_files])
        return {
            "LD_PRELOAD": str(self.prefix / "lib/libdarshan.so"),
            "DARSHAN_LOGFILE": str(self.log),
            "DARSHAN_CONFIG_PATH": str(self.config),
        }


class Bench:
    def __init__(self, work, iosonde, darshan, darshan_pnetcdf):
        self.work = work
        self.ours = Iosonde(iosonde, work)
        self.tools = [self.ours, *([Darshan(darshan, work)] if darshan else [])]
        self.pnetcdf_peers = [Darshan(darshan_pnetcdf, work)] if darshan_pnetcdf else []

    def source(self, name):
        return Path(__file__).with_name(f"{name}.c")

    def program(self, name, *flags, compiler=MPICC):
        """Builds NAME.c from this directory, once."""
        source, built = self.source(name), self.work / f"{name}.{compiler}"
        if not built.exists():
            output(
                [need(compiler), "-O2", "-D_GNU_SOURCE", "-pthread", source, "-o", built, *flags]
            )
        return built


def compared(what, results, key, least_ratio):
    """A row from each tool's figures."""
    peer = results[1][key] if len(results) > 1 else None
    return Row(what, results[0][key], peer, least_ratio)
