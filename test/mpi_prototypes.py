"""Reads a preprocessed mpi.h, and writes C that compiles only if our prototypes agree with it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(SOURCE / "maint"))

from generator.spec import read_spec  # noqa: E402

PREAMBLE = """#include <mpi.h>
#include <stdint.h>
typedef uintptr_t mpi_handle;
#define IS_POINTER(value) (__builtin_classify_type(value) == __builtin_classify_type((void *)0))
"""
HANDLE = re.compile(r"MPI_(Comm|Datatype|Errhandler|Group|Info|Op|Request|Session|Win) \w+")


def our_prototypes() -> Iterator[tuple[str, list[str]]]:
    """Those that we wrap, and those that we call."""
    for path in ("modules/mpi/mpi.spec", "modules/mpiio/mpiio.spec", "runtime/mpi/startup.spec"):
        for function in read_spec(SOURCE / path).functions:
            yield function.name, [parameter.type.strip() for parameter in function.parameters]
    library = (SOURCE / "runtime/mpi/library.h").read_text()
    for name, types in re.findall(r"int \(\*([A-Z]\w+)\)\((.*?)\);", library, re.DOTALL):
        yield f"PMPI_{name}", [part.strip() for part in types.split(",")]


def agreement(ours: str, theirs: str) -> str:
    name = re.findall(r"\w+", theirs.partition("[")[0])[-1]
    if ours == "mpi_handle":
        return f"{int(bool(HANDLE.fullmatch(theirs)))} && sizeof {name} <= sizeof({ours})"
    if "*" not in ours:
        return f"!IS_POINTER({name}) && sizeof {name} == sizeof({ours})"
    if re.fullmatch(r"(const )?void \*|\w+_fn \*", ours):
        return f"IS_POINTER({name})"
    return f"sizeof *{name} == sizeof *({ours})0"


def main() -> None:
    header = dict(
        re.findall(r"\bint (P?MPIX?_\w+) ?\(([^()]*)\)", " ".join(sys.stdin.read().split()))
    )
    print(PREAMBLE)
    for number, (name, ours) in enumerate(our_prototypes()):
        if name not in header:
            print(name, file=sys.stderr)
            continue
        named = header[name.removeprefix("P")]  # MPICH names no parameter of the PMPI_ twin
        theirs = [part.strip() for part in named.split(",") if part.strip() not in ("void", "...")]
        conditions = [agreement(*pair) for pair in zip(ours, theirs, strict=True)]
        checks = "".join(f'_Static_assert({each}, "{name}");\n' for each in conditions)
        print(f"void check_{number}({named})\n{{\n{checks}}}")


if __name__ == "__main__":
    main()
