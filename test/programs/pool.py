"""Leaving the block terminates the workers."""

import multiprocessing
import sys


def append(size):
    with open("pooled", "ab", buffering=0) as file:
        file.write(bytes(size))


if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        pool.map(append, range(1, 11))
    print("*/pooled POSIX_WRITES=10 POSIX_BYTES_WRITTEN=55")
