#!/bin/bash
test_description='the fuzz targets take their corpus, and seeds from a real job'
# shellcheck source=test/lib.sh
. "$(dirname "$0")/lib.sh"

test_expect_success PYTHON3 'make the seeds' 'python3 "$SOURCE/test/fuzz/seeds.py" seeds'

for target in log darshan spool settings; do
    test_expect_success PYTHON3,BUILD_TREE "$target" '
        compile_with_common "$SOURCE/test/fuzz/$target.c" $target &&
        test "$(./$target seeds/$target/* "$SOURCE/test/fuzz/corpus/$target"/*)" -ge 2
    '
done

test_done
