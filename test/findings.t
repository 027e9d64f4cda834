#!/bin/bash
test_description='findings: each has a workload that raises it, and a corrected twin that does not'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

if ! test_have_prereq PYTHON3; then
    skip_all='needs python3'
    test_done
fi

# The hints are ROMIO's.
export IOSONDE_QUIET=1 IOSONDE_CYCLE_COUNTER=0 OMPI_MCA_io=^ompio
LIBRARY=$LIBRARY:./mock_disk
MPI=${MPIS[0]-}
[ -n "$MPI" ] && test_set_prereq MPI

# profile PROGRAM HABIT bad|good: makes bad.iosonde or good.iosonde. ./NAME.MPI gets three ranks.
profile() {
    rm -f out out.* "$3.iosonde"
    if [[ $1 = *.* ]]; then
        IOSONDE_LOG_FILE=$3.iosonde launch "${1#*.}" 3 "./$1" "$2" "$3" 1
    else
        IOSONDE_LOG_FILE=$3.iosonde IOSONDE_NON_MPI=1 LD_PRELOAD=$LIBRARY "./$1" "$2" "$3" 1
    fi >/dev/null && iosonde summary "$3.iosonde" | tee screen
}

# holds EXPRESSION [FILTER...]: in Python, `bad` and `good` are the two logs' findings by id, with
# their "verdict" and the job's "seconds". `it` is the bad log's first finding.
holds() {
    local form
    for form in bad good; do
        iosonde summary --json "${@:2}" $form.iosonde >$form.json || return
    done
    python3 -S "$SOURCE/test/check_findings.py" "$1"
}

# twins PROGRAM ID [EXPRESSION]: `it` is that finding
twins() {
    profile "$1" "$2" bad && profile "$1" "$2" good &&
        holds "'$2' not in good and (it := bad['$2']) and (${3:-True})"
}

test_expect_success 'build the workloads' '
    compile mock_disk -shared -fPIC && compile habits && head -c 16M /dev/zero >input &&
    if test_have_prereq MPI; then compile_mpi "$MPI" rank_habits; fi
'

# A file's name, and whether the estimate is within a quarter of what the twin gained.
while read -r id name is_close evidence; do
    test_expect_success "$id" "
        twins habits $id \"name(it) == '$name' and '$evidence' in it['evidence'] and
            (not $is_close or 0.75 < it['seconds'] / gain < 1.25)\"
    "
done <<'EOF'
small-requests  out      True   1024 POSIX writes
misaligned      out      False  512 writes of 8.00 KiB
random-access   input    True   reads of 2.00 KiB
reread          input    True   64.0 MiB was read from 16.0 MiB
metadata        input    True   751 POSIX calls
many-files      out.0    True   200 opens of separate files moved 1.00 KiB each
frequent-sync   out      True   20 POSIX syncs
stdio-bulk      out      True   2.00 MiB went through streams in 4096 writes
failed-calls    missing  True   500 POSIX calls failed
unseen-io       input    False  16.0 MiB was mapped
EOF

test_expect_success 'time that could not be measured is neither a gain nor an acquittal' '
    holds "\"could not be measured\" in bad.verdict and \"not this job\" not in bad.verdict"
'

./habits ring good 1 >/dev/null 2>&1 && test_set_prereq IO_URING

test_expect_success IO_URING 'a file that only io_uring may have used is unseen' '
    profile habits ring bad && profile habits ring good &&
    holds "list(bad) == [\"unseen-io\"] and \"unseen-io\" not in good and name(it) == \"input\" and
        \"open for io_uring\" in it[\"evidence\"] and 0.049 < it[\"seconds\"] < 0.051"
'

test_expect_success 'only files that are used again and again should be kept open' '
    profile habits many-names bad &&
    holds "\"fewer files and directories\" in bad[\"metadata\"][\"advice\"]" &&
    profile habits metadata bad &&
    holds "\"keep it open\" in bad[\"metadata\"][\"advice\"]"
'

test_expect_success 'the seeks of a stream cost what they took' '
    profile habits stream-seeks bad &&
    holds "\"fseek\" in it[\"advice\"] and it[\"seconds\"] > 0.9 * bad.seconds"
'

test_expect_success 'files with next to nothing at stake are not counted' '
    profile habits bystander bad && holds "name(it) == \"out\" and it[\"file_count\"] == 1"
'

test_expect_success 'nothing is said where I/O is not the problem' '
    profile habits mostly-computing bad &&
    holds "not bad and bad.verdict.endswith(\". I/O is not this job\x27s problem.\")" &&
    IOSONDE_DISABLE=stdio profile habits mostly-computing bad &&
    holds "\"As far as this shows\" in bad.verdict"
'

test_expect_success 'the program is not blamed for system files' '
    profile habits system-files bad &&
    holds "not bad and \"Most of that was on system files\" in bad.verdict"
'

test_expect_success 'the times of threads that overlap are not added' '
    profile habits threads bad &&
    holds "it[\"file_count\"] == 2 and 0.37 < it[\"seconds\"] < 0.39 < bad.seconds < 0.41"
'

test_expect_success 'files that were folded together are still many' '
    IOSONDE_MEMORY=64K profile habits many-files bad &&
    grep "^Note: The memory budget" screen &&
    holds "list(bad) == [\"many-files\"] and it[\"file_count\"] == 200"
'

test_expect_success 'many findings are ranked, and fit a screen after the notes' '
    IOSONDE_DISABLE=stdio profile habits several bad &&
    test "$(wc -L <screen)" -le 100 && test "$(wc -l <screen)" -le 45 &&
    test "$(grep -oE "^(Note|[1-9]\.|More|Time by)" screen | xargs)" = "Note 1. 2. 3. More Time by" &&
    holds "len(bad) >= 5 and it[\"id\"] in bad.verdict"
'

test_expect_success 'filters choose what is judged' '
    holds "list(bad) == [\"failed-calls\"] and \"No such file\" in it[\"evidence\"]" --file missing &&
    holds "not bad" --layer mpiio
'

# The ranks that it names, and a word of its advice.
while read -r id ranks advice; do
    test_expect_success MPI "$id" "
        twins rank_habits.$MPI $id \"sorted(it['ranks']) == [$ranks] and not good and
            '$advice' in it['advice'] and len(bad.keys() & RANK_FINDINGS) <= 1\"
    "
done <<'EOF'
imbalance            1      equal shares
single-writer        0      its own part
straggler            2      node
lock-wait            0,1,2  needs no lock
independent-mpiio    0,1,2  MPI_File_write_all
collective-fallback  0,1,2  romio_cb_write
amplification        0,1,2  romio_ds_write
EOF

test_expect_success MPI 'the program is not blamed for the pieces that MPI-IO makes' '
    profile "rank_habits.$MPI" collective-fallback bad &&
    holds "list(bad) == [\"collective-fallback\"]"
'

# The simulated clock has no waiting, so this is on the real one. It holds at any speed.
test_expect_success MPI 'the wait for a late rank is not what merging pieces would save' '
    LIBRARY=${LIBRARY%:*} profile "rank_habits.$MPI" late-rank bad &&
    holds "bad.get(\"collective-fallback\", {}).get(\"seconds\", 0) <= bad.layer_seconds[\"posix\"]"
'

test_expect_success MPI 'a rank is not blamed for being the slowest of a spread' '
    profile "rank_habits.$MPI" noise bad && holds "not bad.keys() & RANK_FINDINGS"
'

test_expect_success MPI 'records that are kept by rank give the same findings' '
    IOSONDE_KEEP_RANKS=1 twins "rank_habits.$MPI" independent-mpiio "not good" &&
    holds "\"MPI_File_set_view\" in bad[\"small-requests\"][\"advice\"]"
'

pkg-config --exists hdf5-openmpi netcdf-mpi pnetcdf && test_have_prereq OPENMPI &&
    test_set_prereq LIBRARIES

test_expect_success LIBRARIES 'build the workloads of HDF5, NetCDF and PnetCDF' '
    compile_mpi openmpi library_habits -I"/usr/lib/$(uname -m)-linux-gnu/netcdf/mpi/include" \
        $(pkg-config --cflags --libs hdf5-openmpi netcdf-mpi pnetcdf)
'

# A word of the evidence, and one of the advice.
while read -r habit id evidence advice; do
    test_expect_success LIBRARIES "$habit: $id, in the library's own terms" "
        profile library_habits.openmpi $habit bad && profile library_habits.openmpi $habit good &&
        holds \"'$id' not in good and '$evidence' in bad['$id']['evidence'] and
            '$advice' in bad['$id']['advice']\"
    "
done <<'EOF'
hdf5-conversion  collective-fallback  conversion   own
hdf5-rows        small-requests       writes       H5Dwrite
netcdf-syncs     frequent-sync        syncs        nc_sync
pnetcdf-rows     independent-mpiio    independent  ncmpi_put_vara_all
EOF

test_expect_success LIBRARIES 'the headers that each open reads are not blamed on chunks' '
    profile library_habits.openmpi hdf5-reopening bad &&
    holds "not bad.keys() & {\"amplification\", \"random-access\", \"small-requests\"} and
        \"datasets open\" in it[\"advice\"]"
'

test_done
