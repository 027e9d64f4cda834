# shellcheck shell=bash
# For tests of serial programs that know their own answers.
# shellcheck source=test/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# For programs with threads or jumps. A sanitizer must see each thread start, and each longjmp: ASan
# then clears what was left on the stack.
[ "${SANITIZER:-}" != libasan.so ] || export SANITIZE=-fsanitize=address

# profile COMMAND...: runs it in an empty directory, data/, and leaves log.iosonde and answers.
# The answers go through a pipe, so that they are no part of the log.
profile() {
    rm -rf data log.iosonde && mkdir data &&
        (set -o pipefail && cd data && iosonde run -o ../log.iosonde -- "$@" | cat >../answers)
}

# answers_hold: like expect_listed, for the records that are not of system files
answers_hold() {
    iosonde parse log.iosonde | grep -v '<system files>' >parsed && test -s answers &&
        awk -f "$SOURCE/test/answers.awk" answers FS='\t' parsed
}

# knows PROGRAM [SCENARIO]: it runs with a trace, unless a filter would narrow that, and without
knows() {
    if [ -z "$IOSONDE_INCLUDE$IOSONDE_EXCLUDE" ]; then
        IOSONDE_TRACE=1 profile "../$1" "${@:2}" && trace_is_consistent log.iosonde || return 1
    fi
    profile "../$1" "${@:2}" && answers_hold
}

has_notice() {
    iosonde parse log.iosonde | grep "^#.*$1"
}
