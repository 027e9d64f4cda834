"""Writes and reads a file with netCDF4-python, which loads the library late and privately."""

import netCDF4
import numpy

with netCDF4.Dataset("python.nc", "w") as file:
    file.createDimension("time", None)
    file.createDimension("x", 50)
    group = file.createGroup("model")
    heat = group.createVariable("heat", "f4", ("time", "x"), zlib=True, chunksizes=(2, 25))
    heat.units = "K"
    for step in range(4):
        heat[step] = numpy.arange(50) + step

with netCDF4.Dataset("python.nc") as file:
    print(file["model/heat"][1:3, ::5].sum(), file["model/heat"].units)
