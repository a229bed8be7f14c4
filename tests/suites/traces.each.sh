#!/bin/bash
# Each compiler's timeline, as the JDK and Perfetto get it.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/jfr/lib.sh
. "$(dirname "$0")/../jfr/lib.sh"

test_a_builds_events_equal_its_report() {
    use_example
    record --jfr --threshold 200 -- make -s -j2 CFLAGS=-O2
    read_events buildstats-out/build.jfr
    assert_events '[.[].type] | unique | contains(["Build", "Unit", "Link", "Phase", "Pass", "Header", "Template",
        "PassTotal", "Counter", "Checks", "Section", "ExecutionSample"])'
    assert_events 'span_events == ($report | spans) and (span_events | all(.duration >= 199))'
    assert_events 'of("Pass") | any(.function == "main") and any(.changed == null)'
    [[ $FAMILY == gcc ]] || assert_events 'of("Pass") | any(.changed == "yes") and any(.changed == "no")'
    assert_events '(of("Unit") | map([.unit, .startTime, .duration, .cpuTime, .peakMemory, .size]) | sort)
        == ($report.units | map([.source, (.process | .start_us, .wall_us, .cpu_us, .peak_rss_bytes), .object.bytes]) | sort)'
    assert_events 'of("Link") | map([.image, .size]) == [["shapes", $size]]' --argjson size "$(stat -c %s shapes)"
    assert_events 'of("Build")[0] | .compiles == 4 and .links == 1 and .exitStatus == 0 and .duration == $report.process.wall_us'

    # The totals hold the runs under the threshold too.
    assert_events '(of("PassTotal") | sum_by(.phase; .time)) == ($report | passes | sum_by(.stage; .us // 0))'
    assert_events '(of("PassTotal") | map(.time) | add) as $total
        | $total == (of("Unit") | map(.duration) | add) and $total > (of("Pass") | map(.duration) | add)'
    buildstats export metrics buildstats-out --image shapes >metrics.json
    assert_events 'of("Counter") | map(select(.image == "shapes")) | length > 20 and all(.value == ($metrics[0][.name] | round))' \
        --slurpfile metrics metrics.json
    assert_events 'of("Checks") | map(select(.image == "shapes")) | any(.afterLowering > 0)
        and all(.afterOptimizing == $metrics[0]["total_\(.name)_after_high_tier"])' --slurpfile metrics metrics.json
    assert_events 'of("Section") | map(select(.name == ".text").size) == [$size]' \
        --argjson size "$(size -A shapes | awk '$1 == ".text" { print $2 }')"

    # Two jobs ran at once, and never on one thread.
    assert_events 'of("Unit") + of("Link") | group_by(.eventThread) | length == 2
        and all(sort_by(.startTime) | . as $jobs | all(range(1; length); $jobs[.].startTime >= ($jobs[. - 1] | .startTime + .duration)))'
    assert_same_report buildstats-out buildstats-out/build.jfr

    buildstats export chrome-trace buildstats-out -o trace.json
    assert_json trace.json '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) | all(
        reduce .[] as $slice ({ends: [], nested: true}; .ends |= map(select(. > $slice.ts))
            | .nested = (.nested and all(.ends[]; . >= $slice.ts + $slice.dur)) | .ends += [$slice.ts + $slice.dur]) | .nested)'
    assert_events '(span_events + of("Step") + of("Unit") + of("Link") | map([.startTime - $report.process.start_us, .duration]) | sort)
        == ($trace[0].traceEvents | map(select(.ph == "X" and .cat != "critical_path") | [.ts, .dur]) | sort)' --slurpfile trace trace.json
}

test_the_plugin_alone_writes_a_recording_of_its_object() {
    use_fixture small
    "$CC" -O2 -c used.c -o plain.o
    "$CC" -O2 -c used.c -fplugin="$(buildstats path)"
    assert_json "$(opened used.o.buildstats.json)" '.units[0] | .spans == null and .threshold_us == null'
    [[ ! -e used.o.jfr ]] || fail "a recording was written unasked"

    BUILDSTATS_JFR=1 BUILDSTATS_THRESHOLD=0 "$CC" -O2 -c used.c -fplugin="$(buildstats path)"
    cmp plain.o used.o
    assert_json "$(opened used.o.buildstats.json)" '.units[0] | .threshold_us == 0 and .spans.rows > 100'
    assert_same_report used.o.buildstats.json used.o.jfr

    "$CC" -O2 -c used.c -fplugin="$(buildstats path)" -fplugin-arg-buildstats-jfr=traces/named.jfr \
        -fplugin-arg-buildstats-threshold=3600000000
    assert_json "$(opened used.o.buildstats.json)" '.units[0] | .spans == null and .passes.rows > 100'
    assert_same_report used.o.buildstats.json traces/named.jfr
}

run_tests "$@"
