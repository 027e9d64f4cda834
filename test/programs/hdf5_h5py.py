"""Uses h5py, and prints what it reads. With an argument, prints the counters that it expects."""

import sys

import h5py
import numpy

with h5py.File("python.h5", "w") as file:
    grid = file.create_group("run").create_dataset(
        "grid", (10, 20), "f8", chunks=(5, 20), compression="gzip"
    )
    for row in range(10):
        grid[row] = numpy.arange(20) * row
    grid.attrs["unit"] = "m"
    file["names"] = ["a", "bc"]

with h5py.File("python.h5", "r") as file:
    file.visit(print)
    grid = file["run/grid"]
    print(
        grid[2:4, ::2].sum(), grid[...].sum(), grid.attrs["unit"], file["names"][1], grid.file.mode
    )
    try:
        file["absent"]
    except KeyError as error:
        print(error)

if sys.argv[1:]:
    with open(sys.argv[1], "w") as expected:
        print(
            "python.h5 H5F_OPENS=2 H5F_CLOSES=2 H5F_ATTR_WRITES=1 H5F_ATTR_READS=1", file=expected
        )
        print("python.h5:/names H5D_WRITES=1 H5D_VLEN_TRANSFERS=2", file=expected)
        print(
            "python.h5:/run/grid H5D_WRITES=10 H5D_BYTES_WRITTEN=1600 H5D_READS=2",
            "H5D_BYTES_READ=1760 H5D_FILTER1_ID=1",
            file=expected,
        )
