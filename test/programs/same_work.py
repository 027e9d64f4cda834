"""The work of same_work.c, through mpi4py."""

from array import array
from pathlib import Path

from mpi4py import MPI

world = MPI.COMM_WORLD
data = array("i", [0] * 256)
start = world.rank * 3072
file = MPI.File.Open(world, "shared", MPI.MODE_CREATE | MPI.MODE_RDWR)
file.Write_at(start, data)
file.Write_at_all(start + 1024, data)
file.Iwrite_at(start + 2048, data).Wait()
file.Read_at(start, data)
file.Close()
world.Allreduce(array("i", [world.rank]), array("i", [0]))
Path(f"own.{world.rank}").write_bytes(bytes(1000))
