#!/bin/bash
test_description='what we assume of MPI without its header is true of each installed MPI'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# They only convert a handle for Fortran.
LEFT_OUT='P?MPI_File_(c2f|f2c)'
# What an MPI before version 4 lacks.
NEW='P?MPI_(File_\w+_c|Session_init|Comm_create_from_group)'

file_calls_in() {
    nm -D --defined-only "$1" | awk '$3 ~ /^P?MPI_File_[a-z0-9_]*$/ { print $3 }' | sort
}

for mpi in mpich openmpi; do
    test_expect_success "${mpi^^}" "$mpi: the table of constants and the layout of a status" '
        compile_mpi $mpi abi && mpiexec.$mpi -n 1 ./abi.$mpi
    '

    test_expect_success "${mpi^^},PYTHON3" "$mpi: the prototypes" '
        echo "#include <mpi.h>" >header.c && mpicc.$mpi -E -P header.c >header &&
        python3 "$SOURCE/test/mpi_prototypes.py" <header >checks.c 2>undeclared &&
        grep -q PMPI_File_write_at_all checks.c &&
        mpicc.$mpi -w -fsyntax-only checks.c &&
        ! grep -Evx "$NEW" undeclared
    '

    test_expect_success "${mpi^^}" "$mpi: every MPI_File_ call that it exports is wrapped" '
        file_calls_in "$(ldd abi.$mpi | awk "/libmpi(ch)?\.so/ { print \$3 }")" >theirs &&
        file_calls_in "$LIBRARY" >ours &&
        ! comm -23 theirs ours | grep -Evx "$LEFT_OUT" &&
        ! comm -13 theirs ours | grep -Evx "$NEW"
    '
done

test_expect_success 'no query that programs probe for is exported' '
    nm -D --defined-only "$LIBRARY" >exports &&
    grep -w MPI_Init exports &&
    ! grep -E "MPI_(Initialized|Finalized|Get_version|Get_library_version|Abi_)" exports
'

test_done
