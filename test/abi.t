#!/bin/bash
test_description='what we assume of MPI without its header is true of each installed MPI'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# The calls that are not wrapped, without MPI_ and the _c of large counts. Nor are those of MPI_T_.
LEFT_OUT=(
    # They convert a handle for Fortran.
    '\w+_(c2f|f2c|c2f08|f082c|f2f08|f082f)'
    # They work on local objects.
    '(Type|Group|Info|Op|Status|Attr|Keyval|Errhandler|Error|Add_error|Delete_error|Grequest)_\w+'
    '(Pack|Unpack)\w*' 'Buffer_(attach|detach)' '(Alloc|Free)_mem' 'Aint_(add|diff)' Address
    Reduce_local Register_datarep Test_cancelled Dims_create
    '(Comm|Win|Session)_(get_\w+|set_\w+|\w+_(errhandler|keyval|attr))'
    # They only ask.
    'Comm_(rank|size|group|compare|remote_group|remote_size|test_inter)' Win_shared_query Topo_test
    'Cart_(coords|get|map|rank|shift)' '(Cartdim|Graphdims|Graph)_get' Graph_map
    '(Graph|Dist_graph)_neighbors(_count)?' 'Get_(address|count|elements|elements_x|processor_name)'
    'Get_(library_)?version' Initialized Finalized Is_thread_main 'Query_\w+'
    'Wtime|Wtick'
    # They talk to the launcher, and not to other ranks.
    Abort '(Open|Close)_port' '(Publish|Unpublish|Lookup)_name'
    # They are MPICH's experiments with failed ranks.
    'Comm_(agree|revoke|shrink|failure_ack|failure_get_acked)'
)
# What an MPI before version 4 lacks, and Open MPI's earlier names for some of it.
NEW='P?MPI_(\w+_c|\w+_init|Session_finalize|\w+_from_groups?|Group_from_session_pset|Isendrecv\w*'
NEW+='|Pready\w*|Parrived|Comm_idup_with_info)|P?MPIX_\w+_init'

calls_in() {
    nm -D --defined-only "$1" | awk '$3 ~ /^P?MPIX?_[A-Z][a-z][a-z0-9_]*$/ { print $3 }' | sort
}

without_left_out() {
    grep -Evx "P?MPIX?_($(IFS='|' && echo "${LEFT_OUT[*]}"))(_c)?"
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

    test_expect_success "${mpi^^}" "$mpi: every call that it exports is wrapped, or left out for a reason" '
        calls_in "$(ldd abi.$mpi | awk "/libmpi(ch)?\.so/ { print \$3 }")" >theirs &&
        calls_in "$LIBRARY" >ours &&
        ! comm -23 theirs ours | without_left_out &&
        without_left_out <ours | test_cmp ours - &&
        ! comm -13 theirs ours | grep -Evx "$NEW"
    '
done

pkg-config --exists pmix && test_set_prereq PMIX
test_expect_success PMIX 'the structures and constants of PMIx' '
    compile pmix_abi $(pkg-config --cflags pmix) && ./pmix_abi
'

test_expect_success 'no query that programs probe for is exported' '
    nm -D --defined-only "$LIBRARY" >exports &&
    grep -w MPI_Init exports &&
    ! grep -E "MPI_(Initialized|Finalized|Get_version|Get_library_version|Abi_)" exports
'

test_done
