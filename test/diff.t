#!/bin/bash
test_description='iosonde diff: what changed between two runs'
# shellcheck source=test/archive.sh
. "$(dirname "$0")/archive.sh"

MPI=${MPIS[0]-}
[ -n "$MPI" ] && test_set_prereq MPI

# compare ARGUMENT...: into `screen`, which must be one, and `changes`
compare() {
    iosonde diff "$@" >screen && cat screen && iosonde diff --json "$@" >changes &&
        test "$(LC_ALL=C.UTF-8 wc -L <screen)" -le 100 && test "$(wc -l <screen)" -le 50
}

# fates_are "ID=CHANGE...": of the findings in `changes`
fates_are() {
    shows "' '.join(f['id'] + '=' + f['change'] for f in it['findings']) == '$1'" changes
}

# run_in DIRECTORY SCRIPT: makes DIRECTORY.iosonde
run_in() {
    mkdir -p "$1" && (cd "$1" && iosonde run -o "$HERE/$1.iosonde" -- sh -c "$2")
}

test_expect_success 'make logs from before and after a fix, in other directories' '
    mkdir before after &&
    (cd before && habit ../bad.iosonde small-requests bad) &&
    (cd after && habit ../good.iosonde small-requests good &&
        habit ../worse.iosonde small-requests bad 2 && habit ../syncs.iosonde frequent-sync bad)
'

test_expect_success 'a finding is gone, and the file that moved is one row' '
    compare bad.iosonde good.iosonde && fates_are small-requests=gone &&
    grep -E "^  gone +[0-9.]+ ms +- +Small requests" screen &&
    grep -E "^  POSIX .* 256 KiB +256 KiB +1024 +1$" screen &&
    grep -E "^ +-[0-9]+ ms .* 256 KiB +256 KiB +1024 +1  \./out$" screen &&
    tr -d "\n " <screen | grep -F "./is${HERE// /}/before/inA" &&
    agrees_with_summary diff bad.iosonde good.iosonde
'

test_expect_success 'findings are also new, or remain' '
    compare bad.iosonde syncs.iosonde && fates_are "small-requests=gone frequent-sync=new" &&
    compare bad.iosonde worse.iosonde && fates_are small-requests=remains &&
    grep -E "^  Written +256 KiB +512 KiB +\+100%$" screen
'

test_expect_success 'a log does not differ from itself' '
    compare bad.iosonde bad.iosonde && ! grep -E "[-+][0-9]+(%| [mun]?s)|=>" screen &&
    shows "all(each[\"a\"] == each[\"b\"] for each in it[\"files\"] + it[\"layers\"])" changes
'

test_expect_success 'files of one run alone are marked, and numbered files are summed' '
    run_in few "echo 1 | tee kept dropped part.1.h5 part.2.h5 >/dev/null" &&
    run_in more "echo 123 | tee kept added \$(seq -f part.%g.h5 2 12) >/dev/null" &&
    compare --file "*e*d" --file kept --file "part*" few.iosonde more.iosonde &&
    grep -E " 4 B +44 B +2 +11  \./part\.\*\.h5 \(2 => 11\)$" screen &&
    grep -E " 2 B +- +1 +-  \./dropped \(only A\)$" screen &&
    grep -E " - +4 B +- +1  \./added \(only B\)$" screen &&
    grep -F "(2 in both runs, 2 only in A, 11 only in B)" screen &&
    grep "Only what passes the filters" screen &&
    agrees_with_summary diff few.iosonde more.iosonde &&
    agrees_with_summary diff few.iosonde more.iosonde --layer stdio --file "part*"
'

test_expect_success 'a sum does not hide the one file that changed' '
    for n in 1 2 3 4; do
        mkdir step$n && (cd step$n && habit ../step$n.iosonde small-requests good) || return 1
    done &&
    (cd step3 && habit ../slow3.iosonde small-requests bad) &&
    iosonde merge -o even.iosonde step?.iosonde &&
    iosonde merge -o uneven.iosonde step[124].iosonde slow3.iosonde &&
    compare even.iosonde uneven.iosonde &&
    grep -A 1 -E " 4 +1027 .*/step\*/out \(4\)$" screen |
        grep -E " 1 +1024 .*/step3/out \(of those\)$"
'

test_expect_success 'many files still fit, and the rest are summed' '
    run_in wide "echo 1 | tee \$(seq 100 400 | tr 0-9 a-j) >/dev/null" &&
    compare few.iosonde wide.iosonde && grep "more in --json)$" screen &&
    agrees_with_summary diff few.iosonde wide.iosonde
'

test_expect_success 'a layer that was off is not known, and nor are its findings' '
    (cd after && IOSONDE_DISABLE=posix habit ../blind.iosonde small-requests bad) &&
    compare bad.iosonde blind.iosonde && fates_are small-requests=unknown &&
    grep -E "^  POSIX .* 256 KiB +\? +1024 +\?$" screen &&
    shows "it[\"layers\"][-1][\"b\"][\"writes\"] is it[\"b\"][\"bytes_written\"] is None" changes
'

test_expect_success 'it says which log is incomplete' '
    test_expect_code 137 run_in killed "echo >out; kill -9 \$\$" &&
    compare bad.iosonde killed.iosonde &&
    grep "^Note: B is incomplete" screen && grep "^Note on B: The job ended early" screen &&
    ! grep "A is incomplete" screen && grep -E "^  unknown .*small-requests" screen &&
    shows "it[\"b\"][\"incomplete\"] and not it[\"a\"][\"incomplete\"]" changes
'

test_expect_success 'a damaged log is compared as far as it goes, and an unreadable one is named' '
    head -c -20 bad.iosonde >cut.iosonde &&
    test_expect_code 1 iosonde diff cut.iosonde good.iosonde >screen 2>errors &&
    grep "^Note: A is incomplete" screen && grep "cut.iosonde: truncated" errors &&
    test_expect_code 1 iosonde diff missing habits >screen 2>errors &&
    grep "missing: No such" errors && grep "habits: not" errors && test ! -s screen &&
    test_expect_code 2 iosonde diff good.iosonde
'

test_expect_success 'logs without I/O' '
    IOSONDE_APP_EXCLUDE=true iosonde run -o empty.iosonde -- true &&
    compare empty.iosonde empty.iosonde && grep "No I/O was recorded" screen &&
    compare empty.iosonde bad.iosonde && grep "/out (only B)" screen
'

test_expect_success 'names that are hard to print stay text' '
    ODD=$(printf "a\t\n\377\033[2J%%s") && export ODD &&
    run_in "$ODD" "echo >\"\$ODD\"; echo >kept" &&
    compare --file "*%s" --file kept few.iosonde "$ODD.iosonde" && grep "2J%s (only B)" screen &&
    ! LC_ALL=C grep -P "[\x00-\x1f\xff]" screen changes && shows "it[\"files\"]" changes
'

test_expect_success 'two logs of Darshan' '
    darshan_log one-stripe narrow.darshan && darshan_log striped wide.darshan &&
    darshan_log gaps partial.darshan &&
    compare narrow.darshan wide.darshan && grep -E "^  gone .*single-stripe" screen &&
    agrees_with_summary diff narrow.darshan wide.darshan &&
    compare partial.darshan wide.darshan && grep "^Note: A is incomplete" screen
'

test_expect_success 'what one tool does not record is not known, and its finding is not gone' '
    iosonde export --to darshan -o syncs.darshan syncs.iosonde &&
    compare syncs.iosonde syncs.darshan &&
    grep -E "^  unknown .* \? .*frequent-sync" screen && grep "may come from the tool" screen &&
    grep -E " 80.0 KiB +80.0 KiB +20 +20  .*/out$" screen &&
    shows "[(p[\"a\"][\"own_seconds\"] > 0, p[\"b\"][\"own_seconds\"], p[\"b\"][\"writes\"])
        for p in it[\"layers\"][-1:]] == [(True, None, 20)]" changes &&
    agrees_with_summary diff syncs.iosonde syncs.darshan &&
    compare narrow.darshan good.iosonde && grep -E "^  unknown .*single-stripe" screen
'

test_expect_success MPI 'the same MPI job on more ranks' '
    "mpicc.$MPI" "$SOURCE/doc/examples/checkpoint.c" -o checkpoint &&
    run_in two "mpiexec.$MPI -n 2 ../checkpoint" &&
    mkdir four && (cd four && iosonde run -o ../four.iosonde -- "mpiexec.$MPI" -n 4 ../checkpoint) &&
    compare --file "*.dat" --file "history*" two.iosonde four.iosonde &&
    grep -E "^  Ranks +2 +4 " screen &&
    grep -E " 8.00 MiB +16.0 MiB .*  \./checkpoint.dat$" screen &&
    grep -E " 4000 +8000  \./history\.\* \(2 => 4\)$" screen &&
    agrees_with_summary diff two.iosonde four.iosonde &&
    iosonde jobs --program checkpoint four.iosonde | grep four.iosonde
'

test_done
