#!/bin/bash
test_description='what libiosonde.so exports and needs'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

LIBC=$(ldd "$LIBRARY" | awk '$1 == "libc.so.6" { print $3 }')

exports_of() {
    nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u
}

test_expect_success UNSANITIZED 'it needs libc alone' '
    readelf -d "$LIBRARY" | grep NEEDED | grep -v ld-linux >needed &&
    test "$(wc -l <needed)" = 1 && grep -F "[libc.so.6]" needed
'

test_expect_success PYTHON3 'every file call of glibc is wrapped, or left out for a reason' '
    python3 "$SOURCE/test/exports.py" "$LIBRARY" "$LIBC" >problems &&
    test_must_be_empty problems
'

test_expect_success PYTHON3 'it exports what the specs name, and otherwise only names of glibc' '
    "$SOURCE/maint/generate" names "$SOURCE"/{modules/*,runtime,runtime/*}/*.spec | sort -u >specified &&
    exports_of "$LIBRARY" >exported &&
    comm -23 specified exported >missing && test_must_be_empty missing &&
    { exports_of "$LIBC" && printf "%s\n" iosonde_annotate __asan_default_options; } |
        sort -u - specified | comm -13 - exported >extra &&
    test_must_be_empty extra
'

test_expect_success 'it exports no query that programs probe for MPI with' '
    exports_of "$LIBRARY" >exported && grep -x MPI_File_open exported &&
    ! grep -iE "^P?MPI_(Initialized|Finalized|Get_(library_)?version|Abi_|Comm_(rank|size))" exported
'

test_expect_success 'a library keeps its own error and warn' '
    compile own_names -fPIC -shared && mv own_names libown.so &&
    compile own_names -DMAIN -L. -lown &&
    LD_LIBRARY_PATH=. LD_PRELOAD="$LIBRARY" ./own_names
'

for flags in "-fPIE -pie -Wl,-z,relro,-z,now" "-fPIE -pie -Wl,-z,norelro"; do
    test_expect_success "weak references to absent libraries stay null: $flags" '
        compile weak_probes $flags && ./weak_probes >alone &&
        LD_PRELOAD="$LIBRARY" ./weak_probes >seen && test_cmp alone seen
    '
done

test_done
