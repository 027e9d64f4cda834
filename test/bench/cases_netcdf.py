"""NetCDF and PnetCDF, under the MPI of $PNETCDF_MPICC: Debian's PnetCDF is Open MPI's."""

import os
import sys

from harness import Row, compared, figures, output

CALLS = 50_000
MPICC = os.environ.get("PNETCDF_MPICC", "mpicc.openmpi")


def require_every_call(tool, counter):
    rows = (line.split(b"\t") for line in output(tool.counters).splitlines())
    found = sum(int(row[4]) for row in rows if len(row) > 5 and row[3] == counter.encode())
    if found != CALLS:
        sys.exit(f"{tool.log.name} holds {found} of {CALLS} calls in {counter}")


def added(bench, program, kind, tools, rounds=9):
    """What each tool adds. Other load only ever slows a run, so the best of each counts."""
    command, turns = [program, kind, CALLS, bench.work / "seen.nc"], []
    for _ in range(rounds):
        for tool in tools:
            tool.log.unlink(missing_ok=True)
        environments = [{}, *(tool.environment() for tool in tools)]
        turns.append([figures(command, each)["call_ns"] for each in environments])
    for tool in tools:
        require_every_call(tool, f"{'P' * (kind == 'pnetcdf')}NETCDF_VAR_PUT_VARA")
    bare, *profiled = (min(times) for times in zip(*turns))
    return [{"ns": time - bare} for time in profiled]


def netcdf(bench):
    parallel = bench.program("variables", "-DPNETCDF", "-lpnetcdf", compiler=MPICC)
    parallel = parallel.rename(bench.work / "pnetcdf")
    serial = bench.program("variables", "-lnetcdf", compiler=MPICC)
    results = added(bench, parallel, "pnetcdf", [bench.ours, *bench.pnetcdf_peers])
    yield compared("ncmpi_put_vara: ns added a call, all layers", results, "ns", 3)
    classic = added(bench, serial, "classic", [bench.ours])[0]["ns"]
    yield Row("nc_put_vara, classic file: ns added a call", classic, most=results[0]["ns"])
    on_hdf5 = added(bench, serial, "netcdf4", [bench.ours])[0]["ns"]
    yield Row("nc_put_vara, with the HDF5 calls beneath: ns added", on_hdf5)


GROUPS = {"netcdf": netcdf}
