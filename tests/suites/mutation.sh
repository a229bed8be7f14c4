#!/bin/bash
# Planted regressions, crossed with disguises, linkers, LTO modes and caches (tests/mutation).
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_no_regression_passes_and_no_unchanged_build_breaks_a_limit() {
    need node clang++-22 ld.lld ld.gold mold ccache llvm-ar-22 zip unzip
    node "$SOURCE_DIR/tests/mutation/gate.mjs" 1 >tallies || fail "$(<tallies)"
    for tally in 'a regression: broken' 'a regression: refused' 'no regression: passed'; do
        assert_contains tallies "$tally"
    done
}

run_tests "$@"
