"""Writes C that compiles only if our HDF5 prototypes and constants agree with the real header.

usage: hdf5_prototypes.py LIBHDF5 <PREPROCESSED-HEADER
It fails if the library has a public function that we neither wrap nor leave out for a reason.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
MODULE = SOURCE / "modules/hdf5"
sys.dont_write_bytecode = True
sys.path.insert(0, str(SOURCE / "maint"))

from exports import exports  # noqa: E402
from generator.spec import read_spec  # noqa: E402

LEFT_OUT = {
    "programs probe for HDF5 with them": "H5(get_libversion|check_version|is_library_threadsafe)",
    "macros call them to get a predefined identifier": (
        r"H5(open|FD_\w+_init|FDperform_init|VL_\w+_register)"
    ),
    "its arguments cannot be passed on, since it has no va_list form": "H5Epush2",
    "they are steps of a call that is counted, and 1.14 changed their prototypes": (
        r"H5VL(optional|(attr|blob|dataset|datatype|file|group|link|object|request)_"
        r"(?!optional_op|is_native)\w+)"
    ),
}
WIDE = r"hid_t|\w+_id|hsize_t|haddr_t|s?size_t|u?int64_t"
PREAMBLE = """#include <hdf5.h>
#define IS(type, value) (__builtin_classify_type(value) == __builtin_classify_type((type)0))
"""


def our_prototypes() -> Iterator[tuple[str, list[str]]]:
    """The types of the result and parameters, of those that we wrap and those that we call."""
    for function in read_spec(MODULE / "hdf5.spec").functions:
        types = [function.result, *(parameter.type for parameter in function.parameters)]
        yield function.name, [each.strip() for each in types]
    library = " ".join((MODULE / "library.h").read_text().replace("\\", "").split())
    for result, name, types in re.findall(r"X\((\w+), (H5\w+), (.*?)\)", library):
        yield name, [result, *types.split(", ")]


def agreement(ours: str, value: str) -> str:
    if ours == "const char *":
        return f"sizeof *({value}) == 1"
    if re.fullmatch(r"(const )?(hsize_t|hid_t|size_t) \*", ours):
        return f"sizeof *({value}) == 8"
    if "*" in ours:
        return f"IS(void *, {value})"
    if ours == "double":
        return f"IS(double, {value}) && sizeof({value}) == 8"
    if ours in ("object_token", "mpi_handle", "hbool_t"):
        sizes = {"object_token": "== 16", "mpi_handle": "<= 8", "hbool_t": "<= 4"}
        return f"sizeof({value}) {sizes[ours]}"
    size = 8 if re.fullmatch(WIDE, ours) and ours != "filter_id" else 4
    return f"IS(int, {value}) && sizeof({value}) == {size}"


def checks(name: str, ours: list[str], declared: str) -> str:
    parts = [part.strip() for part in declared.split(",") if part.strip() != "void"]
    unnamed = (re.sub(r"\[.*\]", "", part) for part in parts)
    names = [re.findall(r"\w+", part)[-1] for part in unnamed]
    values = [f"({name})({', '.join(names)})", *names]
    conditions = (agreement(*pair) for pair in zip(ours, values, strict=True))
    asserts = "".join(f'_Static_assert({each}, "{name}");\n' for each in conditions)
    return f"({declared})\n{{\n{asserts}}}"


def constants(header: str) -> Iterator[str]:
    """A version may lack a name."""
    pairs = [
        *re.findall(r"\b[CF]\((H5\w+), (\S+?)\)", (MODULE / "constants.c").read_text()),
        *re.findall(r"(H5\w+) = (\d+)", (MODULE / "types.h").read_text()),
    ]
    for name, value in pairs:
        is_enumerated = int(bool(re.search(rf"\b{name}\b", header)))
        yield f"#if defined {name} || {is_enumerated}"
        yield f"if ({name} != {value}) return 1;\n#endif"


def main() -> None:
    header = re.sub(r"__attribute__ ?\(\(.*?\)\)+", "", " ".join(sys.stdin.read().split()))
    declared = dict(re.findall(r"[ *](H5\w+) ?\(([^()]*)\) ?;", header))
    ours = list(our_prototypes())
    left_out = re.compile("|".join(LEFT_OUT.values()))
    wrapped = {function.name for function in read_spec(MODULE / "hdf5.spec").functions}
    public = set(declared) & set(exports(sys.argv[1]))
    assert len(public) > 500
    if wrong := [name for name in public if (name in wrapped) == bool(left_out.fullmatch(name))]:
        sys.exit(f"neither wrapped nor left out, or both: {' '.join(sorted(wrong))}")
    print(PREAMBLE)
    for number, (name, types) in enumerate(ours):
        if name in declared:
            print(f"void check_{number}{checks(name, types, declared[name])}")
    print("int main(void)\n{", *constants(header), "}", sep="\n")


if __name__ == "__main__":
    main()
