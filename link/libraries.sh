# shellcheck shell=bash
# The libraries besides libc whose functions are wrapped, for build-archive. Each line is
#     library NAME PATTERN NEEDED... -- OPTIONAL...
# The hooks call the symbols that follow the pattern. A needed one, which every version must have,
# brings its member of the archive into the program. An optional one is used if it is there.

# found PATTERN FILE...: in our source, or in an object where macros make the names
found() {
    (cd "${SOURCE:?}" && cat "${@:2}" 2>/dev/null) | grep -aoE "$1" | sort -u
}

# shellcheck disable=SC2046 # the lists are to be split
each_library() {
    library mpi 'P?MPI_' PMPI_Get_library_version \
        $(found 'FUNCTION\([A-Z][a-z_]+' runtime/mpi/library.c | grep -v 'session\|File_' |
            sed 's/.*(/PMPI_/') \
        -- PMPI_Abi_get_version PMPI_Group_from_session_pset PMPI_File_get_{byte_offset,position} \
        $(found 'ompi_[a-z0-9_]+' runtime/mpi/abi.c runtime/mpi/names.def)
    library mpiio 'P?MPI_File_' iosonde_needs_mpi PMPI_File_get_{byte_offset,position} --
    library hdf5 H5 H5get_libversion H5{Dget_space,Eclear2,Fget_name,Iget_name,Pget_layout} \
        H5{Sget_select_type,Tget_member_type,Tget_nmembers,Tis_variable_str} \
        -- H5Dflush $(found '\bH5[A-Z][a-z][a-z_0-9]+' modules/hdf5/library.h) \
        $(found 'H5[TP]_[A-Z0-9_]+' "$PWD/modules/hdf5/constants.o" |
            sed 's/^H5P_\(.*\)/H5P_CLS_\1_ID/; s/$/_g/')
    library netcdf 'nc' nc_inq_{libvers,dimlen,nvars,unlimdim,var,varid} \
        -- NC4_inq_var_all ncerr $(found 'inq_[a-z_]+' modules/netcdf/queries.c | sed 's/^/nc_/')
    library pnetcdf ncmpi_ ncmpi_inq_{libvers,dimlen,nvars,unlimdim,var,varid} \
        -- $(found 'inq_[a-z_]+' modules/netcdf/queries.c | sed 's/^/ncmpi_/')
    library queues io_ --
}
