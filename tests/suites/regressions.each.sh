#!/bin/bash
# Planted regressions, which diff and check must name under every compiler.
# shellcheck disable=SC2016 # jq and make have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/fixtures/gate/builds.sh
. "$FIXTURES/gate/builds.sh"

test_a_rebuild_shows_no_change() {
    build old
    build new
    assert_status 0 buildstats check new --baseline old
    assert_status 0 buildstats diff old new
    assert_contains stdout 'Sizes and counters: no change.'
}

test_a_planted_table_is_named() {
    build old
    build new -DTABLE
    assert_status 1 buildstats check new --baseline old --format json
    assert_valid check stdout
    assert_json stdout '.limits[] | select(.name == "memory.flash_bytes")
        | .result == "broken" and .value == $size and (.cause | test("symbol planted_table.*measure.cc"))' \
        --argjson size "$(size new/app | awk 'NR == 2 { print $1 + $2 }')"
    buildstats diff old new --format json -o diff.json
    assert_valid diff diff.json
    assert_json diff.json '.causes | map({(.kind): .rows[0]}) | add
        | .symbols.name == "planted_table" and .symbols.change == 30000
          and .units.name == "measure.cc" and .sections.name == ".rodata"'
    assert_json diff.json '[.causes[] | select(.kind == "sections") | .rows[].change] | add == $growth' \
        --argjson growth $(($(stat -c %s new/app) - $(stat -c %s old/app)))
}

test_a_lost_final_is_named() {
    build old
    build new -DFINAL=
    assert_status 1 buildstats check new --baseline old
    assert_contains stdout "measure.cc:$(line_of 'the call') in measure("
    buildstats diff new old --format json -o diff.json
    assert_json diff.json '[.sites[].event] == ["won_devirtualization"]'
}

test_a_heavy_include_is_named() {
    build old
    build new -DHEAVY_INCLUDE
    assert_status 1 buildstats check new --baseline old --format json
    assert_json stdout '.limits[] | select(.name == "analysis_results.methods.total")
        | .cause | test("^header <regex> .*now included by measure.cc")'
}

run_tests "$@"
