"""Compares a spec, and our constants, with a library's headers and exports.

usage: cc -E -P -dD HEADERS | netcdf_api.py netcdf|pnetcdf LIBRARY >checks.c
Problems go to standard error. The output compiles after the headers only if the rest agrees.
"""

import re
import sys

from exports import exports
from mpi_prototypes import PREAMBLE, SOURCE, agreement, read_spec

LEFT_OUT = {
    "programs probe for the library with them": "nc_inq_libvers ncmpi_inq_libvers",
    "they only return a constant": "nc_strerror ncmpi_strerror ncmpi_strerrno nctypelen",
    "it returns a setting from memory, which may be a password": "nc_rc_get",
    "it only prints the library's own error message": "nc_advise",
}
# Debian's NetCDF 4.9.0 lacks these, and later versions lack the last.
NOT_IN_EVERY_VERSION = re.compile(
    r"nc_(rc_set|plugin_path_\w+|filter_path_query|[gs]et_meta_block_size|dump_data)"
)


def declarations(header: str) -> dict[str, str]:
    code = " ".join(re.sub(r"(?m)^#.*", "", header).split())
    return dict(re.findall(r"[\w*] ?\*? ?\b(nc\w+) ?\(([^()]*)\) ?;", code))


def print_prototype_checks(name: str, ours: list[str], declared: str) -> None:
    theirs = [part.strip() for part in declared.split(",") if part != "void"]
    conditions = (agreement(*pair) for pair in zip(ours, theirs, strict=True))
    checks = "".join(f'_Static_assert({each}, "{name}");\n' for each in conditions)
    print(f"void check_{name}({declared})\n{{\n{checks}}}")


def print_constant_checks() -> None:
    text = "".join((SOURCE / "modules/netcdf" / f"constants.{end}").read_text() for end in "ch")
    for name, value in re.findall(r"\b((?:NC|H5Z)_\w+)(?:,| =) (-?(?:0x)?\d+)", text):
        print(f'#ifdef {name}\n_Static_assert({name} == {value}, "{name}");\n#endif')


def main() -> None:
    layer, library = sys.argv[1:]
    declared = declarations(sys.stdin.read())
    spec = read_spec(SOURCE / "modules" / layer / f"{layer}.spec")
    wrapped = {function.name: function for function in spec.functions}
    left_out = {name for names in LEFT_OUT.values() for name in names.split()}
    public = set(declared) & set(exports(library))
    assert len(public) > 300
    for name in sorted(public - left_out - set(wrapped)):
        print("not wrapped:", name, file=sys.stderr)
    for name in sorted(set(wrapped) - set(declared) | set(wrapped) & left_out):
        if not NOT_IN_EVERY_VERSION.fullmatch(name):
            print("wrapped, but not declared, or listed as left out:", name, file=sys.stderr)
    print(PREAMBLE)
    print_constant_checks()
    for name in sorted(set(wrapped) & set(declared)):
        types = [parameter.type.strip() for parameter in wrapped[name].parameters]
        rows_as_pointers = [each.replace("pnetcdf_rows", "int64_t **") for each in types]
        print_prototype_checks(name, rows_as_pointers, declared[name])


if __name__ == "__main__":
    main()
