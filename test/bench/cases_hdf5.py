"""Small writes of a dataset. The peer needs its HDF5 module, built for the same HDF5.

$HDF5_PACKAGE names that HDF5 for pkg-config (default hdf5-mpich).
"""

import os
import sys

from harness import Darshan, Unavailable, compared, figures, medians, output

CALLS = 200_000


def require_every_write(tool):
    rows = (line.split(b"\t") for line in output(tool.counters).splitlines())
    found = sum(int(row[4]) for row in rows if row[3:4] == [b"H5D_WRITES"])
    if not found and isinstance(tool, Darshan):
        raise Unavailable("a Darshan with its HDF5 module")
    if found != CALLS:
        sys.exit(f"{tool.log.name} holds {found} of {CALLS} calls of H5Dwrite")


def hdf5(bench):
    package = os.environ.get("HDF5_PACKAGE", "hdf5-mpich")
    flags = output(["pkg-config", "--cflags", "--libs", package]).decode().split()
    program = bench.program("hdf5_write", *flags)
    for case, what in (("row", "select a row and H5Dwrite it"), ("whole", "H5Dwrite of H5S_ALL")):
        runs = [[] for _ in bench.tools]
        for _ in range(5):
            for tool, its_runs in zip(bench.tools, runs):
                tool.log.unlink(missing_ok=True)
                command = [program, case, CALLS, bench.work / "data.h5"]
                its_runs.append(figures(command, tool.environment()))
                require_every_write(tool)
        yield compared(f"{what}: ns added", [medians(each) for each in runs], "added_ns", 3)


GROUPS = {"hdf5": hdf5}
