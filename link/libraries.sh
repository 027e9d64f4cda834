# shellcheck shell=bash
# The libraries besides libc whose functions are wrapped, for build-archive. MPI is the runtime's,
# and a module names its own in its static-link.sh. Each line is
#     library NAME PATTERN NEEDED... -- OPTIONAL...
# The hooks call the symbols that follow the pattern. A needed one, which every version must have,
# brings its member of the archive into the program. An optional one is used if it is there.

# found PATTERN FILE...: in our source, or in an object where macros make the names
found() {
    (cd "${SOURCE:?}" && cat "${@:2}" 2>/dev/null) | grep -aoE "$1" | sort -u
}

# shellcheck disable=SC2046 # the lists are to be split
each_library() {
    local module
    library mpi 'P?MPIX?_' PMPI_Get_library_version \
        $(found 'FUNCTION\([A-Z][a-z_]+' runtime/mpi/library.c | grep -v 'session\|File_' |
            sed 's/.*(/PMPI_/') \
        -- PMPI_Abi_get_version PMPI_Group_from_session_pset PMPI_File_get_{byte_offset,position} \
        $(found 'ompi_[a-z0-9_]+' runtime/mpi/abi.c runtime/mpi/names.def)
    for module in "$SOURCE"/modules/*/static-link.sh; do
        # shellcheck source=/dev/null
        . "$module"
    done
}
