#!/bin/bash
test_description="a site's installation: the tree of logs, job ids, a preloaded shell, the module"
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

unset SLURM_JOB_ID PBS_JOBID LSB_JOBID FLUX_JOB_ID
export MODULES_INIT=/usr/share/modules/init/bash
test -f $MODULES_INIT && test_set_prereq MODULES
env -u MANPATH manpath -q 2>/dev/null | grep -q /usr/share/man && test_set_prereq MANPATH
echo "int main(void) { return 0; }" | cc -fsanitize=address -x c - -o sanitized 2>/dev/null &&
    timeout 10 ./sanitized && test_set_prereq ASAN

# completes WORD...: the candidates for the last one
completes() {
    # shellcheck source=site/iosonde.bash
    . "$SOURCE/site/iosonde.bash"
    COMP_WORDS=(iosonde "$@") COMP_CWORD=$#
    _iosonde iosonde "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" && echo "${COMPREPLY[*]}"
}

everyday_work() {
    cp -r "$SOURCE/doc/man" . && find man -type f | sort | xargs cat | cksum &&
        tar cf - man | gzip | gzip -d | tar tf - | sort && awk 'BEGIN { print 6 * 7 }' &&
        perl -e 'print scalar(open(F, "<missing")) ? "" : "$!\n"' && rm -r man &&
        ls -A . /dev/fd/ && env | grep -v '^LD_PRELOAD=' | sort
    cat missing
    echo "status $?"
}
export -f everyday_work

test_expect_success 'mklogdirs makes two years of days that anybody can write to' '
    year=$(date +%Y) && mkdir tree && chmod g+s tree && (umask 077 && iosonde mklogdirs tree) &&
    days=$((($(date -ud $((year + 2))-01-01 +%s) - $(date -ud $year-01-01 +%s)) / 86400)) &&
    test "$(find tree -mindepth 3 -type d -perm 3777 | wc -l)" = $days &&
    test "$(stat -c %a tree/$year tree/$year/12 | uniq)" = 2755
'

test_expect_success 'again, it keeps logs and modes; it says what it cannot make' '
    chmod 3770 tree/$year/2/28 && IOSONDE_LOG_TREE=$HERE/tree iosonde mklogdirs &&
    test "$(stat -c %a tree/$year/2/28)" = 3770 &&
    touch plain && test_expect_code 1 iosonde mklogdirs plain 2>errors && grep "cannot make plain" errors &&
    test_expect_code 2 iosonde mklogdirs
'

for mpi in "${MPIS[@]:0:1}"; do
    test_expect_success "a job's log goes silently into its day, where doctor finds it" '
        "mpicc.$mpi" "$SOURCE/test/programs/same_work.c" -o work &&
        IOSONDE_LOG_TREE=$HERE/tree launch "$mpi" 2 ./work 2>errors && test_must_be_empty errors &&
        log=$(echo tree/*/*/*/*-work-*.iosonde) &&
        test "$(dirname "$log")" = "tree/$(date -r "$log" +%Y/%-m/%-d)" &&
        expect_counters "$log" shared MPIIO_BYTES_WRITTEN=6144 &&
        IOSONDE_LOG_TREE=$HERE/tree iosonde doctor | grep -F "$log"
    '
done

test_expect_success "each scheduler's job id is in the log" '
    for variable in SLURM_JOB_ID PBS_JOBID LSB_JOBID FLUX_JOB_ID; do
        env SLURM_JOB_ID= $variable=id-of-$variable iosonde run -o id.iosonde -- true &&
        iosonde parse id.iosonde | grep "^#.*id-of-$variable" || return 1
    done
'

test_expect_success 'preloaded into a whole shell, it changes nothing and leaves nothing' '
    mkdir shell && (cd shell && bash -c everyday_work 2>&1 | cat >../plain.out &&
        LD_PRELOAD=$LIBRARY bash -c everyday_work 2>&1 | cat >../preloaded.out) &&
    grep -x 42 plain.out && test_cmp plain.out preloaded.out && rmdir shell && no_spools_are_left
'

test_expect_success ASAN,UNSANITIZED 'a program with AddressSanitizer runs, is counted, and finds its bug' '
    compile overflow -w -fsanitize=address &&
    LD_PRELOAD=$LIBRARY ./overflow 2>errors && test_must_be_empty errors &&
    iosonde run -o overflow.iosonde -- ./overflow &&
    expect_counters overflow.iosonde bytes POSIX_BYTES_WRITTEN=8 &&
    test_expect_code 1 env LD_PRELOAD="$LIBRARY" ./overflow too-far 2>errors &&
    grep heap-buffer-overflow errors
'

test_expect_success MODULES,MPICH 'the module file turns it on, and off again' '
    mkdir module && cd module && test_when_finished "cd \"$HERE\"" &&
    bash -c ". $MODULES_INIT && module use \"$BUILD/share/modulefiles\" && module load iosonde &&
        mpiexec.mpich -n 2 ../work && mpicc.mpich -show | grep libiosonde-link &&
        module unload iosonde && mpiexec.mpich -n 2 ../work && test -z \"\$MPICC_PROFILE\"" &&
    expect_counters ./*.iosonde shared MPIIO_BYTES_WRITTEN=6144
'

test_expect_success MODULES,MANPATH "the module hides none of the system's manual" '
    env -u MANPATH bash -c ". $MODULES_INIT && module use \"$BUILD/share/modulefiles\" &&
        module load iosonde && manpath -q" | tr : "\n" >places && grep -x /usr/share/man places
'

test_expect_success 'bash completes commands, options and their values' '
    test "$(completes doc)" = doctor &&
    test "$(completes run --tr)" = --trace &&
    test "$(completes parse --format "")" = "text csv json" &&
    test "$(completes export --to p)" = "perfetto projections" &&
    test "$(completes convert --compress "")" = "zlib bzip2" &&
    test "$(completes conflicts --semantics "")" = "commit session none" &&
    test "$(completes jobs --sort "")" = \
        "date user program ranks run-time io-time io-share read written finding"
'

test_expect_success 'configure refuses an alignment that is no power of two' '
    mkdir configured && test_must_fail env -C configured "$SOURCE/configure" -q --with-mem-align=24 \
        2>errors && grep "needs a power of two" errors
'

test_done
