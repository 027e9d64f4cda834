"""Python's usual ways to a file."""

import mmap
import os
import shutil
import subprocess
from pathlib import Path

with Path("text").open("w") as text:
    for number in range(20000):
        print(number, file=text)
with Path("text").open() as text:
    assert sum(map(int, text)) == 19999 * 10000

fd = os.open("placed", os.O_RDWR | os.O_CREAT)
os.pwrite(fd, b"x" * 5000, 100)
os.writev(fd, [b"ab", b"cde"])
assert len(os.pread(fd, 9000, 0)) == 5100
os.preadv(fd, [bytearray(10), bytearray(20)], 7)
os.fsync(fd)
with mmap.mmap(fd, 0) as mapped:
    mapped[0] = 1
os.close(fd)

shutil.copy("input", "copied")
with Path("child").open("w") as output:
    subprocess.run(["cat", "text"], stdout=output, check=True)
