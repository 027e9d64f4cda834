"""Prints glibc's file calls that the library neither wraps nor leaves out for a stated reason.

usage: exports.py LIBRARY LIBC
A file call is one that glibc's headers declare with a stream, descriptor or path, or another name
for one that is wrapped.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict

HEADERS = """aio dirent err error fcntl fts ftw glob grp gshadow mntent pwd shadow stdio stdio_ext
stdlib unistd utime wchar sys/file sys/ioctl sys/mman sys/sendfile sys/stat sys/statfs sys/statvfs
sys/time sys/uio sys/xattr""".split()  # noqa: SIM905
FILE_PARAMETER = re.compile(
    r"\b(FILE|__FILE|DIR|FTS|FTS64|aiocb|aiocb64)\b|int __(fd|fildes|dfd|fdin|fdout|in_fd)\b"
    r"|char \*(__restrict )?__(path|file|filename|template|dir)\b"
)
DECORATION = re.compile(r"^(_IO_|__isoc\d\d_|__libc_|__)|(64)?(_unlocked)?(_chk|_2)?$")

LEFT_OUT = {
    "they only look at a stream in memory, or lock it": """
        clearerr clearerr_unlocked feof feof_unlocked ferror ferror_unlocked _IO_feof _IO_ferror
        flockfile ftrylockfile funlockfile fwide dirfd telldir __fbufsize __flbf __fpending
        __freadable __freading __fwritable __fwriting __fsetlocking fts_set fts64_set""",
    "their streams have no descriptor": "fmemopen fopencookie open_memstream open_wmemstream",
    "they only make a name": "mktemp tempnam",
    "they are for terminals and pipes": """
        isatty ttyname ttyname_r __ttyname_r_chk tcgetpgrp tcsetpgrp grantpt unlockpt ptsname
        ptsname_r __ptsname_r_chk tee vmsplice""",
    "they ask for a limit": "pathconf fpathconf",
    "the walk is counted as it is read": "fts_open fts64_open",
    "a cancelled request counts as failed when its result is taken": "aio_cancel aio_cancel64",
    "only the C++ library of GCC 2 called them": "_IO_getline _IO_vfscanf",
    "Linux does not have them": "revoke",
}


def exports(library: str) -> dict[str, set[str]]:
    """Each public function's addresses."""
    found = defaultdict(set)
    for line in subprocess.check_output(
        ["nm", "-D", "--defined-only", library], text=True
    ).splitlines():
        address, kind, name = line.split()
        if kind in "TWi" and "GLIBC_PRIVATE" not in name:
            found[name.partition("@")[0]].add(address)
    return found


def declared_file_calls() -> set[str]:
    text = subprocess.check_output(
        [
            os.environ.get("CC", "cc"),
            "-E",
            "-P",
            "-O2",
            "-D_GNU_SOURCE",
            "-D_FORTIFY_SOURCE=2",
            "-",
        ],
        input="".join(f"#include <{header}.h>\n" for header in HEADERS),
        text=True,
    )
    declarations = re.findall(r"extern ([^;{(]*?)(\w+) \(([^;{]*)", " ".join(text.split()))
    return {name for kind, name, rest in declarations if FILE_PARAMETER.search(kind + rest)}


def main() -> None:
    ours, glibc = map(exports, sys.argv[1:])
    declared = declared_file_calls()
    assert {"fopen", "pread", "readdir", "stat"} <= declared
    addresses = {address for name in ours for address in glibc.get(name, ())}
    stems = {DECORATION.sub("", name) for name in ours}
    calls = {
        name
        for name, places in glibc.items()
        if name in declared or places & addresses or DECORATION.sub("", name) in stems
    }
    left_out = {name for names in LEFT_OUT.values() for name in names.split()}
    for name in sorted(calls - left_out - set(ours)):
        print("not wrapped:", name)
    for name in sorted(left_out & set(ours)):
        print("wrapped, but listed as left out:", name)


if __name__ == "__main__":
    main()
