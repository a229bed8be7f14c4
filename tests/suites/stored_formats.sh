#!/bin/bash
# What a release wrote must open whole in every later one. The samples are never regenerated: a new
# format version gets a new directory.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# assert_holds_stored_metrics INPUT [JQ_FILTER_OF_KEYS_TO_SKIP]; later releases may add metrics
assert_holds_stored_metrics() {
    buildstats export metrics "$1" >now.json
    assert_json metrics.json "with_entries(select(.key | ${2:-false} | not)) | length > 50 and (to_entries | all(.value == \$now[0][.key]))" --slurpfile now now.json
    cmp sites.csv <(buildstats export csv --table sites "$1")
}

test_version_1_opens_whole() {
    use_fixture format-1
    assert_holds_stored_metrics build.buildstats.json
    assert_holds_stored_metrics build.jfr
    # Only the report of a run describes the machine.
    assert_holds_stored_metrics records 'test("total_cores|parallelism|system_total|max_heap")'
    buildstats check build.jfr --baseline build.buildstats.json >/dev/null
}

test_version_2_opens_whole() {
    use_fixture format-2
    assert_holds_stored_metrics records
    for name in passes headers templates functions; do
        cmp "$name.csv" <(buildstats export csv --table "$name" --top 20 records | mlr --csv cut -x -f work,inclusive_work,rebuild_units,rebuild_seconds)
    done
}

test_version_3_opens_whole() {
    use_fixture format-3
    assert_holds_stored_metrics build.buildstats.json
    assert_holds_stored_metrics build.jfr
    assert_holds_stored_metrics records 'test("total_cores|parallelism|system_total|max_heap")'
    for input in build.buildstats.json build.jfr records; do
        buildstats report "$input" --format json -o report.json
        assert_json report.json '[.other_images[].path, .unrecorded_steps[].path] == ["libsmall.a", "temporary.so", "flat"]'
    done
}

test_a_version_1_record_inside_an_object_is_read() {
    use_fixture format-1
    record -- "$CC" -shared embedded.o -o lib.so
    assert_equal "used.c 2" "$(units_of lib.so) $(metric analysis_results.types.total)"
}

run_tests "$@"
