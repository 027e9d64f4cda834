#!/bin/bash
test_description='a job on three hosts, the last of which cannot see the log directory'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# The hosts are namespaces, on a bridge in one more: nothing here touches the machine's network.
NET=iosonde$$
if ! test_have_prereq OPENMPI,MOUNT || ! ip netns add $NET 2>/dev/null; then
    skip_all='this needs Open MPI, and the right to make namespaces'
    test_done
fi
cleanup "for name in $NET $NET-1 $NET-2 $NET-3; do ip netns delete \$name; done"
PATH=$HERE:$PATH
export NET IOSONDE_QUIET=1

add_host() {
    ip netns add "$NET-$1" && mkdir "spools.$1" &&
        ip -n $NET link add "port$1" type veth peer eth0 netns "$NET-$1" &&
        ip -n $NET link set "port$1" master bridge0 up &&
        ip -n "$NET-$1" address add "10.77.0.$1/24" dev eth0 &&
        ip -n "$NET-$1" link set eth0 up && ip -n "$NET-$1" link set lo up
}

# It stands in for ssh: ./remote ADDRESS COMMAND...
cat >remote <<'END'
#!/bin/sh
host=${1##*.}
shift
exec ip netns exec "$NET-$host" unshare --uts --mount sh -c "hostname host$host &&
    mount --bind spools.$host \$IOSONDE_SPOOL_DIR &&
    { [ $host != 3 ] || mount -t tmpfs none shared; } && $*"
END
chmod +x remote

TRANSPORT=(--mca plm_rsh_no_tree_spawn 1 --mca routed direct --mca pml ob1 --mca btl "tcp,self"
    --mca mpi_yield_when_idle 1 --mca rtc ^hwloc)

# on_hosts [SETTING...] ./job.openmpi [WORD...]
on_hosts() {
    rm -rf shared/logs/* ./*.iosonde &&
        timeout 60 ip netns exec $NET mpiexec.openmpi --mca plm_rsh_agent remote "${TRANSPORT[@]}" \
            --host 10.77.0.1,10.77.0.2,10.77.0.3 -n 3 \
            env LD_PRELOAD="$LIBRARY" IOSONDE_LOG_FILE=shared/logs/log "$@"
}

test_expect_success 'make the hosts' '
    compile_mpi openmpi job && mkdir -p shared/logs &&
    ip -n $NET link add bridge0 type bridge && ip -n $NET address add 10.77.0.9/24 dev bridge0 &&
    ip -n $NET link set bridge0 up && ip -n $NET link set lo up &&
    add_host 1 && add_host 2 && add_host 3
'

test_expect_success 'the log has every rank' '
    on_hosts IOSONDE_TRACE=1 ./job.openmpi &&
    expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=6000 POSIX_RANKS=3 &&
    test "$(iosonde trace --function write --file all --format csv shared/logs/log | grep -c /all,)" = 3 &&
    test "$(find shared spools.* -type f)" = shared/logs/log
'

# across MPI WORD...: one rank on each of two hosts. Over TCP, MPICH 4.0 may hang in MPI_Finalize
# all by itself.
across() {
    rm -rf shared/logs/* && case $1 in
    mpich) set -- mpiexec.mpich -launcher rsh -launcher-exec remote -localhost 10.77.0.9 \
        -genv UCX_TLS posix,self -hosts 10.77.0.1,10.77.0.2 "${@:2}" ;;
    *) set -- mpiexec.openmpi --mca plm_rsh_agent remote "${TRANSPORT[@]}" \
        --host 10.77.0.1,10.77.0.2 "${@:2}" ;;
    esac && timeout 60 ip netns exec $NET "$@"
}

WITH_IOSONDE="env LD_PRELOAD=$LIBRARY IOSONDE_LOG_FILE=shared/logs/log"
export WITH_IOSONDE

for mpi in "${MPIS[@]}"; do
    test_expect_success "$mpi: hosts that agree are reduced, also as several programs" '
        compile_mpi $mpi job &&
        across $mpi -n 1 $WITH_IOSONDE ./job.$mpi listen : -n 1 $WITH_IOSONDE ./job.$mpi listen &&
        expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=3000 POSIX_RANKS=2 &&
        test "$(find shared spools.* -type f)" = shared/logs/log
    '

    test_expect_success "$mpi: nobody waits for a program on another host that lacks the library" '
        across $mpi -n 1 ./job.$mpi listen : -n 1 $WITH_IOSONDE ./job.$mpi listen &&
        expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=2000
    '

    test_expect_success "$mpi: nor for a host without LD_PRELOAD" '
        across $mpi -n 2 $WITH_IOSONDE "$SOURCE/test/on-rank" 1 LD_PRELOAD= ./job.$mpi listen &&
        expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=1000
    '

    test_expect_success "$mpi: nor for one with REDUCE=0, even under REDUCE=always" '
        across $mpi -n 2 $WITH_IOSONDE IOSONDE_REDUCE=always IOSONDE_TRACE=1 \
            "$SOURCE/test/on-rank" 1 IOSONDE_REDUCE=0 ./job.$mpi listen &&
        expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=3000
    '
done

test_expect_success MPICH "the reduction does not make MPICH's MPI_Finalize hang over TCP" '
    for trace in 0 1 0 1 0 1; do
        rm -rf shared/logs/* &&
        UCX_TLS=tcp,self UCX_NET_DEVICES=lo MPIR_CVAR_NOLOCAL=1 timeout 60 ip netns exec $NET \
            mpiexec.mpich -n 5 $WITH_IOSONDE IOSONDE_TRACE=$trace ./job.mpich &&
        expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=15000 || return 1
    done
'

test_expect_success 'where the launcher cannot tell who has it, only REDUCE=always reduces' '
    across openmpi -n 2 $WITH_IOSONDE $WITHOUT_FENCE IOSONDE_QUIET=0 ./job.openmpi 2>errors &&
    grep "the launcher cannot tell" errors && test -d shared/logs/log.pieces &&
    across openmpi -n 2 $WITH_IOSONDE $WITHOUT_FENCE IOSONDE_REDUCE=always ./job.openmpi &&
    expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=3000 &&
    test "$(find shared spools.* -type f)" = shared/logs/log
'

test_expect_success 'without a reduction, that host says where its part went' '
    on_hosts IOSONDE_REDUCE=0 ./job.openmpi 2>errors &&
    test "$(grep -c "the log will be .*/host3-" errors)" = 1 &&
    iosonde summary shared/logs/log | grep "Nothing is known of 1 of the 3 ranks: 2" &&
    iosonde merge -o joined shared/logs/log host3-*.iosonde &&
    expect_counters joined all POSIX_BYTES_WRITTEN=6000
'

# Like ssh, `env -u` keeps the session from the other hosts.
test_expect_success 'ranks that get the library but not the session of run join its log' '
    rm -rf shared/logs/* ./*.iosonde &&
    sed "s/^exec/exec env -u IOSONDE_SESSION -u IOSONDE_NON_MPI/" remote >forgetful &&
    chmod +x forgetful &&
    timeout 60 ip netns exec $NET iosonde run -o shared/logs/log -- mpiexec.openmpi \
        --mca plm_rsh_agent forgetful "${TRANSPORT[@]}" --host 10.77.0.9,10.77.0.1 -n 2 ./job.openmpi &&
    expect_counters shared/logs/log all POSIX_BYTES_WRITTEN=3000
'

test_expect_success 'after MPI_Abort each host recovers its own ranks, and the log names the missing' '
    ! on_hosts ./job.openmpi abort &&
    for host in 1 2 3; do
        for _ in $(seq 200); do
            ./remote $host iosonde recover &&
            test -z "$(ls spools.$host)" && break
            sleep 0.05
        done
    done &&
    iosonde merge shared/logs/log &&
    iosonde summary shared/logs/log | grep "Nothing is known of 1 of the 3 ranks: 2" &&
    iosonde merge -o whole shared/logs/log host3-*.iosonde &&
    expect_counters whole all POSIX_BYTES_WRITTEN=6000 &&
    test "$(find shared spools.* -type f)" = shared/logs/log
'

test_done
