#!/bin/bash
test_description='Darshan logs are read, and written'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

# Public logs with darshan-parser's reading of each: NAME.darshan, NAME.rows.gz, NAME.events.gz.
LOGS=${PUBLIC_DARSHAN_LOGS:-}
test -d "$LOGS" && test_set_prereq PUBLIC_LOGS
grep -q 'define BZIP2_LIBRARY' "$BUILD/config.h" 2>/dev/null && test_set_prereq BZIP2

write() {
    python3 "$SOURCE/test/write_darshan.py" "$@"
}

rows() {
    iosonde parse "$@" >parsed && { grep -v '^#' parsed || :; }
}

events() {
    iosonde trace --format dxt "$@" >traced && awk '/^ X_/ { NF = 8; print }' traced
}

# holds LOG EXPRESSION: in Python, over the members of the summary and `found`, its findings by id
holds() {
    iosonde summary --json "$1" | python3 -c 'import json, sys
summary = json.load(sys.stdin)
found = {finding["id"]: finding for finding in summary["findings"]}
assert eval(sys.argv[1], {**summary, "found": found}), summary' "$2"
}

# has_its_rows FORMAT ORDER CODEC: also after an export
has_its_rows() {
    write versions log "$@" >expected && rows log >found && cut -f 1-3,5- found | cmp - expected &&
        iosonde export --to darshan -o again log && rows again | cmp - found
}

for format in 3.00 3.10 3.21 3.41; do
    test_expect_success PYTHON3 "the modules of format $format, in both byte orders" '
        has_its_rows $format "<" zlib && has_its_rows $format ">" zlib
    '
done

test_expect_success PYTHON3 'a log that is not compressed' 'has_its_rows 3.10 ">" none'
test_expect_success PYTHON3,BZIP2 'bzip2' 'has_its_rows 3.41 "<" bzip2'

test_expect_success PYTHON3 'what darshan-parser misreads is said, and totals are true' '
    write versions old 3.10 ">" >/dev/null && iosonde parse --total old >totals &&
    grep "notice: .*fastest and slowest times, the variances, F_META_TIME" totals &&
    grep -x "total_POSIX_F_META_TIME: 158.600000" totals &&
    grep -x "total_POSIX_OPENS: 200" totals
'

test_expect_success PYTHON3 'what was not measured stays so' '
    grep -x "total_POSIX_DUPS: -1" totals && grep -x "total_H5F_F_META_TIME: -1.000000" totals &&
    holds old "all(layer[key] is None for layer in layers for key in
        (\"own_seconds\", \"failed_calls\", \"sync_seconds\", \"lower_bytes_read\"))" &&
    holds old "(layers[0][\"layer\"], layers[0][\"bytes_read\"]) == (\"pnetcdf\", None)" &&
    write uneven uneven && iosonde parse --total uneven | grep -x "total_POSIX_MMAPS: -1" &&
    holds uneven "[notice[\"id\"] for notice in notices] == [\"darshan\"]"
'

test_expect_success PYTHON3 'the job' '
    holds old "(job[\"command\"], job[\"user\"], job[\"job_id\"]) == (\"./app -v\", \"1234\", \"77\")" &&
    holds old "(job[\"ranks\"], job[\"start\"], job[\"seconds\"]) == (4, 1600000000, 1000)"
'

test_expect_success PYTHON3 'texts among the counters are quoted in JSON and CSV' '
    write versions new >/dev/null && iosonde parse --format json new | python3 -m json.tool >json &&
    grep "\"LUSTRE_COMP1_POOL_NAME\": \"fast\"" json &&
    iosonde parse --format csv new | grep ",LUSTRE_COMP1_FLAGS,\"stale,init\","
'

test_expect_success PYTHON3 'the time of PnetCDF waits is in the total alone, and that is said' '
    holds new "\"darshan-unsplit\" in [notice[\"id\"] for notice in notices]" &&
    holds old "\"darshan-unsplit\" not in [notice[\"id\"] for notice in notices]"
'

test_expect_success PYTHON3 'unknown modules are skipped, and partial ones are said' '
    write gaps gaps && iosonde summary gaps | tr -s "\n " " " >out &&
    grep "skipped: APMPI, number 40\." out && grep "their version: STDIO\." out &&
    grep "incomplete: POSIX\." out &&
    rows uneven >expected && rows gaps | cmp - expected &&
    iosonde export --to darshan -o again gaps &&
    iosonde parse again | grep "incomplete: POSIX, STDIO\."
'

test_expect_success PYTHON3 'a layer that is skipped is unknown, not 0' '
    write newer newer && iosonde jobs --format json newer >out &&
    grep "\"bytes_written\": *null" out && grep "\"io_seconds\": *null" out &&
    grep incomplete out && iosonde summary newer | grep "No I/O could be read"
'

test_expect_success PYTHON3 'a version that no Darshan can have written is damage' '
    write uneven young && write uneven aged 3.21 &&
    for change in "young 1076 \x00" "young 1078 \x01" "aged 300 \x05"; do
        read -r log at byte <<<"$change" && cp $log changed &&
        printf "$byte" | dd of=changed bs=1 seek=$at conv=notrunc status=none &&
        test_expect_code 1 iosonde parse changed 2>err && grep "POSIX the version" err || return 1
    done
'

test_expect_success PYTHON3 'a wait on a pipe is no finding, but that of a crowd on its files is' '
    write piped piped && holds piped "not findings and \"pipes\" in verdict" &&
    iosonde parse piped | grep "take them for pipes: /scratch/fifo\.$" &&
    write crowded crowded && holds crowded "list(found) == [\"many-files\"] and len(notices) == 1"
'

test_expect_success PYTHON3 'a negative time is left out, and said' '
    iosonde parse --total piped >totals && grep -x "total_POSIX_F_META_TIME: 900.030000" totals &&
    grep "notice: .*negative.*: /scratch/backwards\.$" totals
'

test_expect_success PYTHON3 '--mem-align says that it cannot apply' '
    iosonde parse --mem-align 64 uneven 2>err >/dev/null && grep "no effect" err
'

test_expect_success PYTHON3 'ranks are compared' '
    holds uneven "list(found) == [\"imbalance\"] and found[\"imbalance\"][\"ranks\"] == [2]" &&
    holds uneven "(found[\"imbalance\"][\"seconds\"], estimated_io_seconds) == (300, 500)"
'

test_expect_success PYTHON3 'a single stripe and a lone aggregator are found, unless it is striped' '
    write one-stripe narrow && write striped wide &&
    holds narrow "sorted(found) == [\"aggregator-imbalance\", \"single-stripe\"]" &&
    holds narrow "all(f[\"seconds\"] == 300 and f[\"ranks\"] == [5] for f in findings)" &&
    holds narrow "[file[\"seconds\"] for file in files] == [128 * 400]" &&
    holds wide "not findings"
'

for variant in '3.10 >' '3.41 <'; do
    test_expect_success PYTHON3 "DXT of format $variant, also after an export" '
        write trace dxt $variant >expected && events dxt | cmp - expected &&
        iosonde export --to darshan -o again dxt && events again | cmp - expected
    '
done

test_expect_success PYTHON3 'its events come in time order, with their threads' '
    iosonde trace --format csv --rank 1 --layer posix dxt | sed 1d >calls &&
    test "$(wc -l <calls)" = 140002 && cut -d , -f 3 calls | sort -c -g &&
    test "$(cut -d , -f 2 calls | sort -u | wc -l)" = 2
'

test_expect_success PYTHON3 'damage in DXT shows only where the trace is read' '
    cp dxt broken && printf XXXX | dd of=broken bs=1 seek=$(($(wc -c <dxt) - 20)) conv=notrunc &&
    iosonde summary broken && test_expect_code 1 iosonde trace --rank 0 broken 2>err &&
    grep "damaged in its module DXT_MPIIO" err
'

test_expect_success PYTHON3,BZIP2 'DXT in bzip2 is not unpacked into memory, since it can be any size' '
    write trace packed 3.10 "<" bzip2 >expected && events packed | cmp - expected &&
    TMPDIR=$PWD/absent test_expect_code 1 iosonde trace packed 2>err && grep TMPDIR err
'

test_expect_success PYTHON3 'a cut or changed log fails, and gives no wrong row' '
    rows new >whole && size=$(wc -c <new) &&
    for at in $(seq 1330 97 $((size - 1))); do
        head -c $at new >cut && cp new changed &&
        printf "\xa5\x5a\xa5" | dd of=changed bs=1 seek=$at conv=notrunc status=none &&
        test_expect_code 1 iosonde parse cut >out 2>err && grep -q truncated err &&
        test_expect_code 1 iosonde parse changed >>out 2>err && grep -q damaged err &&
        ! grep -v -e "^#" -e "<record" -e "^$" out | grep -v -x -F -f whole || return 1
    done
'

test_expect_success PYTHON3 'a later format is refused' '
    { printf 3.77 && tail -c +5 new; } >later &&
    test_expect_code 1 iosonde summary later 2>err && grep "format .3.77" err
'

test_expect_success PYTHON3 'the other readers take one' '
    iosonde report -o page.html narrow && grep -q single-stripe page.html &&
    iosonde diff narrow wide | grep single-stripe &&
    iosonde jobs --format csv narrow | grep aggregator-imbalance &&
    iosonde config narrow | grep -x "# This log records no settings." &&
    test_expect_code 1 iosonde trace narrow 2>errors && grep "no trace: Darshan records" errors
'

# Heat maps get Darshan's ids.
comparable() {
    awk -F '\t' -v OFS='\t' '$1 == "HEATMAP" { $3 = "" } { print }' | sort
}

# is_read_back LOG: its export has only rows that it has, none of them absent, and the same events
is_read_back() {
    iosonde export --to darshan -o "$1.darshan" "$1" 2>said &&
        rows "$1" | comparable >ours && rows "$1.darshan" | comparable >theirs &&
        comm -13 ours theirs >changed && test_must_be_empty changed &&
        grep -E '^(POSIX|MPI-IO|STDIO)' ours | cut -f 1-3 | uniq >expected &&
        grep -E '^(POSIX|MPI-IO|STDIO)' theirs | cut -f 1-3 | uniq | cmp - expected &&
        events "$1" >expected && test -s expected && events "$1.darshan" | cmp - expected
}

test_expect_success 'an export is read back unchanged' '
    iosonde run --trace -o serial -- sh -c "seq 9999 >a; dd if=a of=\"b	c\" bs=77; mv a d" &&
    is_read_back serial && grep -q HEATMAP_WRITE_BIN_0 theirs && grep "cannot hold own times" said &&
    test "$(stat -c %a serial.darshan)" = 600
'

# shellcheck disable=SC2034 # a test's body uses it
ODD=($'n\nl' $'\xff\t' '\x41' "\\" é)

# texts_are_plain EXPORT: its job and its names
texts_are_plain() {
    python3 -c 'import struct, sys, zlib
log = open(sys.argv[1], "rb").read()
command = zlib.decompress(log[1328:])[56 + 1024:].split(b"\n")[0]
names = zlib.decompress(log[struct.unpack_from("Q", log, 32)[0]:])
texts = [command]
while names:
    text, _, names = names[8:].partition(b"\0")
    texts.append(text)
assert len(texts) > 5 and all(text.decode().isprintable() for text in texts), texts' "$1"
}

test_expect_success PYTHON3 'an export has only printable UTF-8, and gives the names back' '
    iosonde run --trace -o odd -- sh -c "for name; do echo text >\"\$name\"; done" - "${ODD[@]}" &&
    is_read_back odd && texts_are_plain odd.darshan &&
    iosonde parse odd | grep "^# exe" >expected && iosonde parse odd.darshan | grep -Fxf expected &&
    iosonde export --to darshan -o again odd.darshan && texts_are_plain again &&
    rows again | comparable | cmp - theirs
'

test_expect_success 'an export of a log that lacks something is marked as incomplete' '
    iosonde parse serial.darshan >out && ! grep incomplete out &&
    head -c -10 serial >cut && test_expect_code 1 iosonde export --to darshan -o part cut 2>err &&
    grep -e --show-incomplete err && iosonde parse part | grep "incomplete: POSIX" &&
    IOSONDE_TRACE=last iosonde run -o last -- dd if=/dev/zero of=many bs=1 count=50000 &&
    iosonde export --to darshan -o part last && iosonde parse part | grep "incomplete: DXT_POSIX\."
'

test_expect_success 'an export takes filters, and a pipe' '
    iosonde export --to darshan --file "b*" -o - serial | cat >part &&
    test "$(counter part POSIX_BYTES_WRITTEN)" = "$(wc -c <d)"
'

test_expect_success MPICH 'so is one of an MPI job' '
    compile_mpi mpich mpiio && IOSONDE_TRACE=1 IOSONDE_ENABLE=mpi IOSONDE_LOG_FILE=parallel \
        launch mpich 2 ./mpiio.mpich styles >/dev/null &&
    is_read_back parallel && grep -q X_MPIIO expected && grep "cannot hold these modules: MPI" said
'

test_expect_success MPICH 'an export names the program, and not its launcher' '
    iosonde run -o launched -- mpiexec.mpich -n 2 ./mpiio.mpich styles >/dev/null &&
    iosonde export --to darshan -o launched.darshan launched &&
    iosonde parse launched.darshan | grep "^# exe: ./mpiio.mpich styles$"
'

test_expect_success PUBLIC_LOGS 'public logs give their rows and events, also after an export' '
    for log in "$LOGS"/*.darshan; do
        zcat "${log%.darshan}.rows.gz" >expected && rows "$log" | cmp - expected &&
        iosonde export --to darshan -o again "$log" 2>/dev/null && rows again | cmp - expected ||
        return 1
    done &&
    for listed in "$LOGS"/*.events.gz; do
        zcat "$listed" | awk "{ NF = 8; print }" | sort >expected &&
        events "${listed%.events.gz}.darshan" | sort | cmp - expected || return 1
    done
'

test_expect_success PUBLIC_LOGS 'a real job has an imbalance and a single stripe' '
    iosonde summary "$LOGS/imbalanced-io.darshan" >out &&
    grep "^1. Imbalance" out && grep "^2. A shared file on a single stripe" out
'

test_done
