#!/bin/bash
test_description="iosonde doctor: each verdict, provoked"
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test -f "$(cc -print-file-name=libc.a)" && test_set_prereq STATIC_LIBC
echo "int main(void) { return 0; }" >empty.c
test_have_prereq MPICH && mpicc.mpich -static-mpi empty.c 2>/dev/null && test_set_prereq STATIC_MPICH

# diagnoses PROBLEM FIX [VARIABLE=VALUE...] iosonde doctor...: that problem alone, then that fix
diagnoses() {
    test_expect_code 1 env "${@:3}" >report && cat report &&
        test "$(grep -c ^problem report)" = 1 &&
        grep -A 1 "^problem.*$1" report | grep "^    fix .*$2"
}

is_healthy() {
    env "$@" >report && cat report && ! grep ^problem report
}

test_expect_success 'a sound installation: alignments, and the last logs' '
    iosonde run -o first.iosonde -- true && iosonde run -o second.iosonde -- true &&
    touch -d tomorrow first.iosonde && touch -d "2 days" second.iosonde &&
    is_healthy IOSONDE_MEM_ALIGN=64 IOSONDE_LOG_FILE=first.iosonde iosonde doctor &&
    grep "^ *64  MEM_ALIGN, from IOSONDE_MEM_ALIGN" report &&
    grep "^ *$(getconf PAGESIZE)  a page" report &&
    grep -A 1 "$HERE/second.iosonde" report | grep "$HERE/first.iosonde"
'

test_expect_success STATIC_LIBC,UNSANITIZED 'a static program, unless it has the runtime' '
    cc -static empty.c -o static &&
    diagnoses "static program" iosonde-cc-static iosonde doctor -- env A=1 ./static &&
    "$BUILD/share/iosonde/with-iosonde" cc -static -s empty.c -o linked &&
    is_healthy IOSONDE_NON_MPI=1 iosonde doctor -- ./linked && grep "^ok .*the log is" report
'

test_expect_success 'a setuid program' '
    cc empty.c -o setuid && chmod u+s setuid &&
    diagnoses setuid "plain copy" iosonde doctor -- ./setuid
'

test_expect_success 'no MPI_Init' '
    cc empty.c -o serial &&
    diagnoses "no process called MPI_Init" IOSONDE_NON_MPI=1 iosonde doctor -- ./serial &&
    is_healthy IOSONDE_NON_MPI=1 iosonde doctor -- ./serial
'

test_expect_success 'an unknown MPI' '
    compile unknown_mpi -DLIBRARY -shared -fPIC && mv unknown_mpi libstrange.so &&
    compile unknown_mpi -L. -lstrange -Wl,-rpath,"$HERE" &&
    diagnoses "unknown MPI" MPICH iosonde doctor -- ./unknown_mpi
'

test_expect_success 'unwritable directories' '
    diagnoses "unwritable: $HERE/serial/logs" IOSONDE_LOG_DIR IOSONDE_LOG_DIR=serial/logs iosonde doctor &&
    diagnoses unwritable mklogdirs IOSONDE_LOG_TREE="$HERE" iosonde doctor &&
    diagnoses "spool directory" IOSONDE_SPOOL_DIR IOSONDE_SPOOL_DIR=missing iosonde doctor
'

test_expect_success 'excluded by a setting' '
    diagnoses "serial is excluded" "IOSONDE_APP_EXCLUDE sets" IOSONDE_APP_EXCLUDE="ser*" \
        iosonde doctor -- ./serial &&
    diagnoses excluded IOSONDE_DISABLE IOSONDE_DISABLE=all iosonde doctor -- ./serial
'

test_expect_success 'a misspelt variable, or value' '
    diagnoses IOSONDE_LOGDIR "rename it to IOSONDE_LOG_DIR" IOSONDE_LOGDIR=/tmp iosonde doctor &&
    diagnoses IOSOND_TRACE "rename it to IOSONDE_TRACE$" IOSOND_TRACE=1 iosonde doctor &&
    diagnoses iosonde_quiet IOSONDE_QUIET iosonde_quiet=1 iosonde doctor &&
    diagnoses IOSONDE_SOMETHING_ELSE "unset it" IOSONDE_SOMETHING_ELSE=1 iosonde doctor &&
    diagnoses "ignoring MEMORY" correct IOSONDE_MEMORY=lots iosonde doctor &&
    diagnoses "is missing" "LD_PRELOAD=/" LD_PRELOAD=/gone/libiosonde.so iosonde doctor
'

test_expect_success UNSANITIZED 'a preload that the loader could not use' '
    mkdir broken && echo text >broken/libiosonde.so &&
    diagnoses "no library" "LD_PRELOAD=/" LD_PRELOAD=/proc/self/cwd/broken/libiosonde.so iosonde doctor &&
    diagnoses "search path" "LD_PRELOAD=/" LD_PRELOAD=libiosonde-0.so iosonde doctor &&
    is_healthy LD_LIBRARY_PATH="$BUILD/lib" LD_PRELOAD=libiosonde.so iosonde doctor &&
    is_healthy LD_PRELOAD="$LIBRARY" iosonde doctor
'

test_expect_success 'Darshan, preloaded by this shell or by the command' '
    echo "void darshan_core_initialize(void) {}" >darshan.c && cc -shared darshan.c -o libdarshan.so &&
    diagnoses "Darshan is also" libdarshan LD_PRELOAD=./libdarshan.so iosonde doctor &&
    diagnoses "Darshan is also.*serial" libdarshan IOSONDE_NON_MPI=1 iosonde doctor -- \
        sh -c "LD_PRELOAD=\$LD_PRELOAD:./libdarshan.so exec ./serial"
'

test_expect_success 'a command that does not exist' '
    diagnoses "no program" PATH iosonde doctor -- ./missing
'

test_expect_success MPICH 'a sound MPI job names its log' '
    mpicc.mpich "$SOURCE/test/programs/unknown_mpi.c" -o job &&
    is_healthy iosonde doctor -- mpiexec.mpich -n 2 ./job &&
    iosonde summary "$(sed -n "s/^ok *the log is //p" report)"
'

test_expect_success MPICH "an option's value is not taken for the program" '
    mkdir sort && is_healthy PATH="$HERE:$PATH" iosonde doctor -- mpiexec.mpich -wdir sort -n 1 job &&
    is_healthy PATH="$HERE:$PATH" iosonde doctor -- mpiexec.mpich -n 1 -wdir sort job &&
    diagnoses setuid "plain copy" iosonde doctor -- mpiexec.mpich -wdir sort ./job : -l ./setuid
'

test_expect_success MPICH 'a launcher that does not pass the preload on' '
    diagnoses "job: the launcher did not pass LD_PRELOAD" genv \
        iosonde doctor -- mpiexec.mpich -n 2 env -u LD_PRELOAD ./job
'

test_expect_success MPICH 'a launcher whose program does not exist' '
    diagnoses "names no program" PATH iosonde doctor -- mpiexec.mpich -n 1 ./missing
'

test_expect_success MPICH,ROOT 'a place that only seems writable' '
    diagnoses "did not write /proc/log" IOSONDE_LOG_FILE IOSONDE_LOG_FILE=/proc/log \
        iosonde doctor -- mpiexec.mpich -n 1 ./job
'

test_expect_success MPICH 'no MPI_Finalize' '
    diagnoses "1 of 1 ranks did not call MPI_Finalize" recover \
        iosonde doctor -- mpiexec.mpich -n 1 ./job early
'

test_expect_success STATIC_MPICH 'a static MPI library' '
    mpicc.mpich -static-mpi "$SOURCE/test/programs/unknown_mpi.c" -o own-mpi &&
    diagnoses "static MPI" iosonde-cc-static iosonde doctor -- mpiexec.mpich -n 2 ./own-mpi
'

test_expect_success 'it leaves no file of its own' '
    ! ls -A | grep iosonde-doctor
'

test_done
