#!/bin/bash
test_description='linking the runtime: MPI profiles, with-iosonde, pkg-config and libiosonde.a'
# shellcheck source=test/same_work.sh
. "$(dirname "$0")/same_work.sh"

export PROFILES=$BUILD/share/iosonde/mpi-profile WITH=$BUILD/share/iosonde/with-iosonde
export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
command -v cmake >/dev/null && test_set_prereq CMAKE
command -v pkg-config >/dev/null && test_set_prereq PKG_CONFIG
test -f "$(cc -print-file-name=libc.a)" && test_set_prereq STATIC_LIBC
echo "int main(void) { return 0; }" >empty.c
test_have_prereq MPICH && mpicc.mpich -static-mpi empty.c 2>/dev/null && test_set_prereq STATIC_MPICH

needs_no_mpi_or_runtime() {
    ! readelf -d "$1" | grep -E "libmpi|libiosonde"
}

has_library() {
    test -f "$(cc -print-file-name="$1")"
}
has_library libhdf5_mpich.a && test_set_prereq HDF5
has_library libnetcdf.so && test_set_prereq NETCDF
has_library libpnetcdf.a && test_set_prereq PNETCDF

# catches MODULE COMPILER...: the linked runtime sees what one_variable.c does
catches() {
    "$2" "$SOURCE/test/programs/one_variable.c" -o variable "${@:3}" &&
        IOSONDE_LOG_FILE=variable.iosonde timeout 120 ./variable &&
        expect_counters variable.iosonde "format:*v" "$1_WRITES=1" "$1_BYTES_WRITTEN=40"
}

# links FUNCTION COMPILER...: as AC_CHECK_FUNC finds out
links() {
    echo "char $1(void); int main(void) { return $1(); }" >probe.c &&
        "$2" probe.c -w -o probe "${@:3}" 2>/dev/null
}

# same_answers COMPILER...: without a profile, and with $CHOSEN
same_answers() {
    local name
    for name in H5Fopen nc_open ncmpi_open io_submit __isoc23_scanf MPI_File_open; do
        test "$(links $name "$@" && echo yes)" = "$(MPICC_PROFILE=$CHOSEN links $name "$@" && echo yes)" ||
            { echo "$name" && return 1; }
    done
}

test_expect_success MPICH 'MPICH: the C profile, as an option' '
    mpicc.mpich -profile="$PROFILES/iosonde-cc" -c "$WORK.c" -o work.o 2>errors &&
    mpicc.mpich -profile="$PROFILES/iosonde-cc" work.o -o c 2>>errors && test_must_be_empty errors &&
    counts_are_right mpiexec.mpich ./c
'

test_expect_success MPICH 'linked and preloaded too, it counts once' '
    counts_are_right mpiexec.mpich env LD_PRELOAD="$LIBRARY" ./c
'

test_expect_success MPICH,GXX,GFORTRAN 'MPICH: the C++ and Fortran profiles, from variables' '
    MPICXX_PROFILE=$PROFILES/iosonde-cxx mpicxx.mpich -x c++ "$WORK.c" -o cxx &&
    counts_are_right mpiexec.mpich ./cxx &&
    MPIFORT_PROFILE=$PROFILES/iosonde-f mpif90.mpich -DF08 "$WORK.F90" -o f &&
    counts_are_right mpiexec.mpich ./f
'

test_expect_success STATIC_MPICH,UNSANITIZED 'MPICH: the static C profile, also under a preloaded runtime' '
    mpicc.mpich -profile="$PROFILES/iosonde-cc-static" -static-mpi work.o -o c 2>errors &&
    test_must_be_empty errors && needs_no_mpi_or_runtime c &&
    counts_are_right mpiexec.mpich ./c &&
    counts_are_right mpiexec.mpich env LD_PRELOAD="$LIBRARY" ./c
'

test_expect_success STATIC_MPICH,GXX,GFORTRAN,UNSANITIZED 'MPICH: the static C++ and Fortran profiles' '
    mpicxx.mpich -profile="$PROFILES/iosonde-cxx-static" -static-mpi -x c++ "$WORK.c" -x none -o cxx &&
    counts_are_right mpiexec.mpich ./cxx &&
    mpif90.mpich -profile="$PROFILES/iosonde-f-static" -static-mpi -DMODULE "$WORK.F90" -o f &&
    needs_no_mpi_or_runtime f && counts_are_right mpiexec.mpich ./f
'

test_expect_success MPICH,NETCDF,UNSANITIZED 'NetCDF is caught, though it comes before the libraries of a profile' '
    catches NETCDF_VAR mpicc.mpich -profile="$PROFILES/iosonde-cc" -DNETCDF -lnetcdf &&
    catches NETCDF_VAR mpicc.mpich -profile="$PROFILES/iosonde-cc-static" -static-mpi -DNETCDF -lnetcdf
'

test_expect_success STATIC_MPICH,HDF5,UNSANITIZED 'so is HDF5, shared or static, with its callbacks' '
    hdf5="-DHDF5 -I/usr/include/hdf5/mpich" &&
    catches H5D mpicc.mpich -profile="$PROFILES/iosonde-cc" $hdf5 -lhdf5_mpich &&
    catches H5D mpicc.mpich -profile="$PROFILES/iosonde-cc-static" -static-mpi $hdf5 \
        -l:libhdf5_mpich.a -lcrypto -lcurl -lsz -lz -lm &&
    expect_counters variable.iosonde "format:*v" H5D_READS=1 H5D_OPENS=2
'

test_expect_success OPENMPI,UNSANITIZED 'a static runtime, which sees no fence, does not wait for a preloaded one' '
    compile_mpi openmpi job && mv job.openmpi plain &&
    OMPI_CC="$WITH --static-libraries gcc" compile_mpi openmpi job &&
    IOSONDE_LOG_FILE=mixed.iosonde launch openmpi 1 ./plain : -n 1 ./job.openmpi &&
    expect_counters mixed.iosonde "*/all" POSIX_BYTES_WRITTEN=3000
'

test_expect_success OPENMPI,PNETCDF,UNSANITIZED 'PnetCDF is caught, shared or static' '
    OMPI_CC="$WITH gcc" catches PNETCDF_VAR mpicc.openmpi -lpnetcdf &&
    OMPI_CC="$WITH --static-libraries gcc" catches PNETCDF_VAR mpicc.openmpi -l:libpnetcdf.a &&
    expect_counters variable.iosonde format MPIIO_INDEP_OPENS=1
'

test_expect_success MPICH,UNSANITIZED 'a profile changes no answer of a configure test' '
    CHOSEN=$PROFILES/iosonde-cc same_answers mpicc.mpich &&
    CHOSEN=$PROFILES/iosonde-cc-static same_answers mpicc.mpich &&
    ! MPICC_PROFILE=$PROFILES/iosonde-cc links H5Fopen mpicc.mpich &&
    MPICC_PROFILE=$PROFILES/iosonde-cc-static links MPI_File_open mpicc.mpich
'

test_expect_success MPICH 'flags that are asked for apart link it too' '
    mpicc.mpich -profile="$PROFILES/iosonde-cc" -show-compile-info >compile-flags &&
    mpicc.mpich -profile="$PROFILES/iosonde-cc" -show-link-info >link-flags &&
    ! grep -e -Wl compile-flags && cc work.o $(cat link-flags) -o apart &&
    counts_are_right mpiexec.mpich ./apart
'

test_expect_success MPICH,CMAKE 'CMake finds MPI and no HDF5, and its program is profiled' '
    cat >CMakeLists.txt <<-EOF &&
	cmake_minimum_required(VERSION 3.13)
	project(work C)
	find_package(MPI REQUIRED)
	include(CheckFunctionExists)
	set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
	check_function_exists(H5Fopen HAS_HDF5)
	add_executable(work $WORK.c)
	target_link_libraries(work MPI::MPI_C)
	EOF
    MPICC_PROFILE=$PROFILES/iosonde-cc cmake -B cmake -DMPI_C_COMPILER=mpicc.mpich >found &&
    grep "H5Fopen - not found" found && make -C cmake && counts_are_right mpiexec.mpich cmake/work
'

test_expect_success OPENMPI "Open MPI's wrapper" '
    OMPI_CC="$WITH gcc" mpicc.openmpi "$WORK.c" -o c && counts_are_right mpiexec.openmpi ./c
'

test_expect_success PKG_CONFIG 'pkg-config' '
    compile stdio_calls $(pkg-config --libs iosonde) &&
    IOSONDE_NON_MPI=1 IOSONDE_LOG_FILE=linked.iosonde ./stdio_calls lines >/dev/null &&
    test "$(counter linked.iosonde STDIO_BYTES_WRITTEN)" -gt 0
'

test_expect_success PKG_CONFIG,STATIC_LIBC,UNSANITIZED 'a static program gives the counts of a preloaded one' '
    compile stdio_calls -static $(pkg-config --static --libs iosonde) &&
    for scenario in inlined lines moved both; do knows stdio_calls $scenario || return 1; done
'

test_expect_success STATIC_LIBC,GFORTRAN,UNSANITIZED "so does static Fortran, whose I/O is a library's" '
    echo "open(9, file=\"text\"); write(9, \"(a)\") \"12345\"; end" >text.f90 &&
    "$WITH" gfortran -static text.f90 -o text-writer && profile ../text-writer &&
    expect_counters log.iosonde text POSIX_BYTES_WRITTEN=6
'

test_expect_success STATIC_LIBC,UNSANITIZED 'a static program without MPI leaves nothing, and needs no loader' '
    "$WITH" cc -static empty.c -o quiet 2>errors && test_must_be_empty errors &&
    ! readelf -l quiet | grep INTERP && mkdir none && (cd none && ../quiet) && rmdir none
'

test_done
