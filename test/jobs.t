#!/bin/bash
test_description='iosonde jobs: a table over a tree of logs'
# shellcheck source=test/archive.sh
. "$(dirname "$0")/archive.sh"

DAY=logs/2023/11/14
[ "$(id -u)" = 0 ] || test_set_prereq ORDINARY_USER

# names ARGUMENT...: of the logs that are listed, in order, on one line
names() {
    iosonde jobs --format csv "$@" >table.csv &&
        sed 1d table.csv | cut -d , -f 2 | sed 's,.*/,,; s/\.iosonde$//' | xargs
}

lists() {
    local found
    found=$(names "${@:2}") && echo "$found" && test "$found" = "$1"
}

test_expect_success 'make a tree of logs' '
    mkdir -p $DAY logs/later &&
    LOGNAME=bob habit $DAY/small.iosonde small-requests bad &&
    LOGNAME=alice SLURM_JOB_ID=77 habit $DAY/syncs.iosonde frequent-sync bad &&
    LOGNAME=alina habit $DAY/fine.iosonde small-requests good 8 &&
    LOGNAME=carol iosonde run -o logs/later/dd.iosonde -- dd if=/dev/zero of=out bs=4M count=1 &&
    echo text | tee logs/README $DAY/small.iosonde.lock $DAY/small.iosonde.html
'

test_expect_success 'rows come by date and then by path, and other files are ignored' '
    lists "fine small syncs dd" logs &&
    iosonde jobs logs >screen && cat screen &&
    grep -E "^  2023-11-14 22:13 +alice +habits +77 .* frequent-sync .* $DAY/syncs.iosonde$" screen
'

test_expect_success 'each format has the figures and findings of the summary' '
    agrees_with_summary jobs logs
'

test_expect_success 'logs can be named, under any name, and none comes twice' '
    cp $DAY/fine.iosonde other-name &&
    lists "other-name dd" other-name logs/later/ ./logs/later/dd.iosonde logs/later/../later
'

test_expect_success 'filters by user, program and job' '
    lists "small dd" --user bob,carol logs &&
    lists "fine syncs" --user "ali*" logs &&
    lists "" --user ali logs &&
    lists "fine small syncs dd" --user "$(id -u)" logs &&
    lists dd --program dd logs &&
    lists small --program "hab*" --user bob logs &&
    lists syncs --job 77 logs
'

test_expect_success 'a date is local, and stands for its whole day, minute or second' '
    lists "fine small syncs" --since 2023-11-14 --until 2023-11-14 logs &&
    lists "fine small syncs" --until "2023-11-14 22:13" logs &&
    lists "fine small syncs" --since 2023/11/14 --until 2023-11 logs &&
    lists "" --until 2023-11-14T22:13:19 logs &&
    lists dd --since 2023-11-14T22:13:21 logs &&
    lists "fine small syncs" --date 2023-11-14 logs && lists "" --date 2023-10 logs &&
    lists "fine small syncs" --date 2023-11-14T23:13:20+0100 logs &&
    (TZ=EAST-3 && lists "" --until 2023-11-14 logs &&
        lists "fine small syncs" --date 2023-11-14T22:13:20Z logs)
'

test_expect_success 'filters by I/O time and finding' '
    lists "small syncs" --min-io 0.1 $DAY &&
    lists syncs --min-io 0.15s $DAY && lists syncs --min-io "150 ms" $DAY &&
    lists syncs --min-io 0.0025min $DAY &&
    lists "fine small syncs" --min-io 90% $DAY &&
    lists "" --min-io 101% $DAY &&
    lists small --finding small-requests,reread $DAY &&
    lists "small syncs" --finding any $DAY
'

test_expect_success 'the shared filters leave the jobs in which something passes' '
    lists dd --file /dev/zero --file "/dev*" logs &&
    iosonde jobs --json --file out logs/later >rows &&
    shows "[(j[\"bytes_read\"], j[\"bytes_written\"]) for j in it[\"jobs\"]] == [(0, 4 << 20)]" rows
'

test_expect_success 'one layer has its own I/O time' '
    lists "syncs small fine" --layer posix --min-io 1us --sort io-time $DAY
'

test_expect_success 'sorts' '
    lists "syncs small fine" --sort io-time $DAY && lists "syncs small fine" --sort io_seconds $DAY &&
    lists "fine small syncs" --sort io-time --reverse $DAY &&
    lists "syncs small fine" --sort finding $DAY &&
    lists "dd fine small syncs" --sort written logs &&
    lists "syncs fine small dd" --sort user logs &&
    lists "dd fine small syncs" --sort program logs &&
    lists "dd fine small syncs" --reverse logs
'

test_expect_success 'a bad option is named' '
    for words in "--since 2023-02-30" "--until soon" "--since 2024 --until 2023" "--min-io 5x" \
        "--finding smal" "--sort size" "--user ,"; do
        test_expect_code 2 iosonde jobs $words logs 2>errors && grep -- "${words%% *}" errors ||
            return 1
    done
'

test_expect_success 'links are followed, but neither round a loop nor upwards' '
    mkdir -p linked/inner &&
    ln -s ../logs/later linked/away && ln -s . linked/self && ln -s ../.. linked/inner/top &&
    ln -s inner linked/again && ln -s loop linked/loop &&
    cp $DAY/fine.iosonde linked/inner &&
    lists "fine dd" linked &&
    grep ,linked/inner/fine table.csv
'

test_expect_success 'pieces are part of their log, with or without it' '
    mkdir -p split/one.iosonde.pieces split/two.iosonde.pieces &&
    cp $DAY/small.iosonde split/one.iosonde &&
    cp $DAY/fine.iosonde split/one.iosonde.pieces/piece.iosonde &&
    cp $DAY/fine.iosonde split/two.iosonde.pieces/piece.iosonde &&
    lists "one two" split && lists "one two" split/* &&
    agrees_with_summary jobs split
'

test_expect_success 'a job that has not ended has a row without figures, and is no error' '
    mkdir running && : >running/empty.iosonde.partial && : >running/theirs.darshan_partial &&
    cp $DAY/fine.iosonde running &&
    LOGNAME=dave iosonde run -o running/now.iosonde -- sh -c "iosonde jobs --json running >rows" &&
    shows "[(j[\"user\"], j[\"program\"], j[\"state\"], j[\"io_seconds\"], j[\"bytes_read\"])
        for j in it[\"jobs\"][1:]] == [(\"dave\", \"sh\", \"not-ended\", None, None)] +
        2 * [(\"\", \"\", \"not-ended\", None, None)]" rows &&
    lists "fine empty theirs.darshan_partial" --sort io-time --reverse running/[eft]* &&
    lists fine --until 2023 running
'

test_expect_success 'a killed job is incomplete' '
    test_expect_code 137 iosonde run -o killed.iosonde -- sh -c "echo >out; kill -9 \$\$" &&
    iosonde jobs killed.iosonde | grep " incomplete "
'

test_expect_success 'bad logs are named in order, and the others are listed' '
    mkdir bad && cp $DAY/*.iosonde bad &&
    : >bad/a.iosonde && echo text >bad/b.darshan && mkfifo bad/c.iosonde &&
    ln -s nowhere bad/d.iosonde && head -c -20 bad/small.iosonde >bad/e.iosonde &&
    test_expect_code 1 iosonde jobs --json bad missing >rows 2>errors && cat errors &&
    test "$(cut -d " " -f 2 errors | xargs)" = \
        "bad/a.iosonde: bad/b.darshan: bad/c.iosonde: bad/d.iosonde: bad/e.iosonde: missing:" &&
    shows "[j[\"state\"] for j in it[\"jobs\"]] == [\"damaged\"] + 3 * [\"complete\"]" rows
'

test_expect_success 'damage in a counter table shows after a sound log with the same one' '
    mkdir twins && cp $DAY/fine.iosonde twins/a.iosonde && cp $DAY/fine.iosonde twins/b.iosonde &&
    printf XXXX | dd of=twins/b.iosonde bs=1 seek=3000 conv=notrunc &&
    core=$(taskset -pc $$ | sed "s/.* //; s/[-,].*//") &&
    test_expect_code 1 taskset -c "$core" iosonde jobs twins 2>errors &&
    grep "twins/b.iosonde: damaged" errors
'

test_expect_success ORDINARY_USER 'a directory that cannot be read is named' '
    mkdir -p closed/inner && cp $DAY/fine.iosonde closed && chmod 0 closed/inner &&
    test_when_finished "chmod 700 closed/inner" &&
    test_expect_code 1 iosonde jobs closed >screen 2>errors &&
    grep "closed/inner: Permission denied" errors && grep fine.iosonde screen
'

test_expect_success 'a worker that dies loses only its log' '
    compile fatal_log -shared -fPIC &&
    mkdir -p fatal && cp $DAY/*.iosonde fatal &&
    for n in 1 2 3 4; do cp $DAY/fine.iosonde fatal/$n-poison.iosonde || return 1; done &&
    test_expect_code 1 env LD_PRELOAD=./fatal_log ASAN_OPTIONS=verify_asan_link_order=0 \
        taskset -c "$core" iosonde jobs fatal >screen 2>errors &&
    test "$(grep -c "poison.iosonde: the process that was reading it died" errors)" = 4 &&
    test "$(grep -c "fatal/[fs]" screen)" = 3
'

test_expect_success 'the output is the same on one core as on all' '
    mkdir many && for n in $(seq 100); do cp -r $DAY many/$n || return 1; done &&
    taskset -c "$core" iosonde jobs --json --sort io-time many >one &&
    iosonde jobs --json --sort io-time many >all && test_cmp one all &&
    shows "len(it[\"jobs\"]) == 300" all
'

test_expect_success 'names that are hard to print stay text' '
    mkdir odd && odd=$(printf "=1\t\"a,\n\377\033[2J") && cp /bin/true "./$odd" &&
    LOGNAME=$odd iosonde run -o "odd/$odd.iosonde" -- "./$odd" &&
    for format in text csv json; do
        iosonde jobs --format $format odd >$format && ! LC_ALL=C grep -P "[\x00-\x1f\xff]" $format ||
            return 1
    done &&
    test "$(cat text csv | wc -l)" = 4 && ! grep -E "(^|,)\"?=" csv &&
    shows "it[\"jobs\"][0][\"user\"] == it[\"jobs\"][0][\"program\"]" json
'

test_expect_success 'logs of both kinds share a table' '
    mkdir both && cp $DAY/small.iosonde both &&
    darshan_log one-stripe both/narrow.darshan && darshan_log gaps both/partial.darshan &&
    iosonde export --to darshan -o both/exported.darshan $DAY/small.iosonde &&
    agrees_with_summary jobs both &&
    lists "narrow.darshan partial.darshan" --program app --until 2020 both &&
    lists narrow.darshan --finding single-stripe both &&
    lists "exported.darshan small" --finding small-requests --user bob both &&
    iosonde jobs both >screen && cat screen &&
    grep " ~400 s .* 8.00 GiB .*narrow.darshan$" screen &&
    grep " incomplete .*partial.darshan$" screen &&
    grep -v "~" screen | grep small.iosonde
'

test_expect_success 'what a damaged log has lost is not shown as nothing' '
    head -c -20 both/narrow.darshan >cut.darshan &&
    for size in $(seq "$(wc -c <cut.darshan)" -20 0); do
        truncate -s "$size" cut.darshan &&
            test_expect_code 1 iosonde jobs --json cut.darshan >rows 2>/dev/null &&
            ! grep -E "\"(io_seconds|io_share|bytes_written|file_count)\": *0(\.0*)?," rows &&
            cat rows >>all-rows || return 1
    done &&
    grep -E "\"bytes_written\": *null" all-rows
'

test_expect_success 'a rank without the files that it shared is incomplete' '
    darshan_log mixed mixed.darshan &&
    iosonde jobs --rank 0 --rank -1 mixed.darshan >screen && grep mixed screen &&
    ! grep incomplete screen &&
    iosonde jobs --rank 0 mixed.darshan >screen && grep " incomplete " screen
'

test_expect_success 'a user with only a number is named by the log, or found by the accounts' '
    darshan_log uneven both/erin_x_app_id77-12_9-13-44800-1_1.darshan &&
    iosonde jobs --user erin_x both >screen && test "$(grep -c " erin_x " screen)" = 1 &&
    test "$(names --user 1234 both | wc -w)" = 3 &&
    LOGNAME=$(id -u) habit both/nameless.iosonde small-requests good &&
    lists nameless --user "$(id -un)" both
'

test_expect_success 'an empty tree gives an empty table' '
    mkdir nothing && iosonde jobs --json nothing >rows 2>errors &&
    shows "it == {\"jobs\": []}" rows && grep "no file there is named" errors
'

test_done
