#!/bin/bash
test_description='one build gives the same counts under each MPI, compiler and language'
# OTHER_MPIS may list the prefixes of more installations. One that ends in @abi is used through the
# standard ABI.
# shellcheck source=test/same_work.sh
. "$(dirname "$0")/same_work.sh"

command -v clang >/dev/null && test_set_prereq CLANG
export OMPI_CC=gcc OMPI_CXX=g++ OMPI_FC=gfortran MPICH_CC=gcc MPICH_CXX=g++ MPICH_FC=gfortran

# tool NAME: of the MPI in $mpi
tool() {
    case $mpi in
    *@abi) [ "$1" = mpiexec ] && echo "${mpi%@abi}/bin/$1" || echo "${mpi%@abi}/bin/$1_abi" ;;
    /*) echo "$mpi/bin/$1" ;;
    *) echo "$1.$mpi" ;;
    esac
}

preloaded() {
    counts_are_right "$(tool mpiexec)" env LD_PRELOAD="$LIBRARY" "$@"
}

python_for_mpi() {
    case $mpi in
    *@abi) echo false ;;
    /*) echo "$mpi/bin/python" ;;
    openmpi) echo /usr/bin/python3 ;; # Debian builds mpi4py for no other
    *) echo false ;;
    esac
}

# shellcheck disable=SC2086 # a list
for mpi in "${MPIS[@]}" $OTHER_MPIS; do
    [[ $mpi != /* ]] || export LD_RUN_PATH=${mpi%@abi}/lib

    [[ $mpi != /* ]] || test_expect_success "$mpi: our table of its constants" '
        CC=$(tool mpicc) compile abi && $(tool mpiexec) -n 1 ./abi
    '

    [[ $mpi != /* ]] || test_expect_success "$mpi: the known answers of MPI-IO" '
        CC=$(tool mpicc) compile mpiio &&
        for part in 2:styles 1:corners 1:errors 2:past; do
            rm -rf part && mkdir part &&
            env -C part $(tool mpiexec) -n ${part%:*} env LD_PRELOAD="$LIBRARY" IOSONDE_LOG_FILE=log \
                ../mpiio ${part#*:} >answers && expect_listed part/log answers || return 1
        done
    '

    test_expect_success "$mpi: C" '
        $(tool mpicc) "$WORK.c" -o c && preloaded ./c
    '

    test_expect_success "$mpi: a weak reference finds only what the library has" '
        CC=$(tool mpicc) compile probing -fPIE -pie -Wl,-z,now &&
        $(tool mpiexec) -n 1 env LD_PRELOAD="$LIBRARY" ./probing
    '

    test_expect_success CLANG "$mpi: C, with clang" '
        OMPI_CC=clang MPICH_CC=clang $(tool mpicc) "$WORK.c" -o clang && preloaded ./clang
    '

    test_expect_success GXX "$mpi: C++" '
        $(tool mpicxx) -x c++ "$WORK.c" -o cxx && preloaded ./cxx
    '

    test_expect_success "$mpi: a library starts and ends MPI" '
        $(tool mpicc) -DLIBRARY -shared -fPIC "$WORK.c" -o libwork.so &&
        gcc -DCALLER "$WORK.c" -L. -lwork -Wl,-rpath,"$HERE",--allow-shlib-undefined -o caller &&
        preloaded ./caller
    '

    for binding in HEADER MODULE F08; do
        command -v "$(tool mpif90)" >/dev/null || continue
        test_expect_success GFORTRAN "$mpi: Fortran, $binding" '
            $(tool mpif90) -w -fallow-argument-mismatch -D$binding "$WORK.F90" -o f && preloaded ./f
        '
    done

    prerequisite=MPI4PY_${mpi//[^a-z0-9]/}
    $(python_for_mpi) -c "import mpi4py" 2>/dev/null && test_set_prereq "$prerequisite"
    test_expect_success "$prerequisite" "$mpi: mpi4py" '
        preloaded $(python_for_mpi) "$WORK.py"
    '
done

test_done
