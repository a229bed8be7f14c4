#!/bin/bash
# Work and instructions in comparisons and exports.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_work_under_another_compiler_version_is_incomparable() {
    need gcc-12
    echo 'int main(void) { return 0; }' >main.c
    record --out old -- gcc-12 -O2 -c main.c
    cp old/build.buildstats.json old.json
    record --out new -- "$CC" -O2 -c main.c
    buildstats diff old.json new --format json -o diff.json
    assert_json diff.json '[.metrics[] | select(.name == "work.total") | .verdict, .change] == ["incomparable", null] and all(.causes[]; .kind != "work")'
    assert_contains diff.json 'Compile work cannot be compared: work under GCC 12'
    assert_status 0 buildstats check new --baseline old.json
    assert_contains stdout 'is incomparable with'
    assert_status 2 buildstats check new --baseline old.json --limit 'work.total<=+1%'
    assert_contains stderr 'is incomparable with'
    buildstats trend old.json new --format json -o trend.json
    assert_json trend.json '[.series[] | select(.name == "work.total") | .steps] == [[]]'
}

test_a_report_without_counters_has_no_work() {
    local report
    for report in "$FIXTURES"/format-1/build.buildstats.json "$FIXTURES"/format-2/records; do
        assert_equal null "$(metric work.total "$report")"
        assert_json <(table units "$report") 'all(.work == "")'
    done
}

test_each_export_has_work() {
    use_example
    record -- make -s
    local total
    total=$(metric work.total buildstats-out --image shapes)
    assert_json <(buildstats export otlp buildstats-out) '[.. | objects | select(.name == "buildstats.work.total") | .unit, .gauge.dataPoints[-1].asDouble] == ["{work}", $total]' --argjson total "$total"
    assert_json <(buildstats export chrome-trace buildstats-out) '[.traceEvents[].args.work | numbers] | add - $total | fabs < 3' --argjson total "$(table units buildstats-out/records | jq "map(.work | numbers) | add")"
    for format in prometheus bencher github-benchmark; do buildstats export "$format" buildstats-out | grep 'work.total' >/dev/null || fail "$format has no work"; done
    buildstats export jfr buildstats-out -o build.jfr
    assert_equal "$total" "$(metric work.total build.jfr --image shapes)"
}

test_a_single_run_is_inconclusive_on_time() {
    use_example
    record -- make -s
    cp buildstats-out/build.buildstats.json old.json
    for case in '1.1 inconclusive' '9 slower' '0.1 faster'; do
        jq --argjson factor "${case% *}" '.units[].process.cpu_us |= (. * $factor | floor)' old.json >new.json
        buildstats diff old.json new.json >diff.txt
        assert_contains diff.txt "CPU time: ${case#* }, "
    done
}

# The oracle is the kernel's own count of page faults, which GNU time reads.
test_instructions_are_counted_over_the_whole_command_or_unavailable() {
    need /usr/bin/time
    echo 'int main(void) { return 0; }' >main.c
    export LD_PRELOAD=$BUILD_DIR/tests/software_counter.so
    record -- "$CC" main.c
    assert_equal null "$(metric resource_usage.instructions)"
    COUNTER=faults record -- /usr/bin/time -f %R -o faults "$CC" main.c
    unset LD_PRELOAD
    assert_json <(metric resource_usage.instructions) '. / $faults | . > 0.8 and . < 1.3' --argjson faults "$(cat faults)"
}

run_tests "$@"
