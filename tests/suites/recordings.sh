#!/bin/bash
# The JFR format: other programs read ours, and we read nothing else.
# shellcheck disable=SC2016 # jq's variables
# shellcheck source=tests/jfr/lib.sh
. "$(dirname "$0")/../jfr/lib.sh"

record_small() {
    use_fixture small
    record "$@" -- make -s
}

assert_refused() {
    assert_status 2 timeout 10 buildstats report "$1"
    assert_contains stderr "$1"
    grep -qE -- "$2" stderr || fail "the message does not match '$2': $(cat stderr)"
}

# Jobs that take hours in all, with times that the test knows. Of each unit's 10 s, "slow" has one
# kept run of 3 s and 2 s in short runs, and "quick" has 5 s in short runs.
write_known_report() {
    jq -n --argjson units "$1" --argjson headers "$2" '{
        format: "buildstats", version: 1,
        names: (["slow", "quick", "optimize", "pass", "header", "f"] + [range($units * $headers) | "\(.)/" + "x" * 2000]),
        units: [range($units) as $unit | {
            source: "\($unit).c", object: {path: "\($unit).o"}, threshold_us: 500,
            process: {start_us: (1700000000000000 + $unit * 4000000), wall_us: 10000000, cpu_us: 10000000},
            passes: {rows: 2, name: [1, 2], stage: 3, us: 5000000},
            spans: {rows: ($headers + 1), kind: ([4] + [range($headers) | 5]), stage: 3, changed: -1,
                    name: ([1] + [range($headers) + $unit * $headers + 7]), function: ([6] + [range($headers) | 0]),
                    start_us: 1000000, us: 3000000}}]}' >known.json
    mkdir buildstats-out
    cp known.json buildstats-out/build.buildstats.json
}

test_the_jdks_tool_accepts_a_recording() {
    need jfr
    record_small --jfr
    jfr summary buildstats-out/build.jfr >summary.txt
    grep -qE '^ buildstats.Unit +3 ' summary.txt || fail "the summary lacks three units: $(cat summary.txt)"
    jfr metadata buildstats-out/build.jfr >metadata.txt
    for text in '@Label("Pass")' '@Category({"Native Build", "Compiler"})' '@DataAmount("BYTES")' '@Timespan("TICKS")'; do
        assert_contains metadata.txt "$text"
    done
    jfr print buildstats-out/build.jfr >printed
    assert_contains printed 'unit = "used.c"'
    grep -qE 'peakMemory = [0-9.]+ MB' printed || fail "sizes have no unit"
    jfr print --json buildstats-out/build.jfr >printed
    assert_json printed '[.recording.events[] | select(.type == "buildstats.Link").values.image] == ["program"]'
}

test_a_second_reader_finds_the_same_stacks() {
    need node
    [[ -d $SOURCE_DIR/tests/jfr/node_modules ]] || skip "run npm ci in tests/jfr"
    record_small --jfr
    read_events buildstats-out/build.jfr
    node "$SOURCE_DIR/tests/jfr/stacks.js" buildstats-out/build.jfr >stacks
    assert_events 'of("ExecutionSample") | length >= 40 and (map(.stackTrace) | sort) == ($stacks[0] | sort)' --slurpfile stacks stacks
}

test_samples_are_in_proportion_to_time() {
    write_known_report 1 0
    buildstats export jfr known.json -o known.jfr
    read_events known.jfr
    assert_events 'of("Build")[0].sampleInterval == 20000 and (of("ExecutionSample") | sum_by(.stackTrace | join(" "); 1)) == {
        "unit:0.c phase:optimize pass:slow function:f": 150,
        "unit:0.c phase:optimize pass:slow": 100,
        "unit:0.c phase:optimize pass:quick": 250}'
    assert_events 'of("Pass")[0] as $run | of("ExecutionSample") | map(select(.stackTrace[3]).startTime - $run.startTime)
        | min == 0 and max < $run.duration'
}

test_a_large_build_spans_several_chunks() {
    need jfr
    write_known_report 30 150
    buildstats export jfr known.json -o large.jfr
    jfr summary large.jfr >summary.txt
    assert_contains summary.txt 'Chunks: 2'
    read_events large.jfr
    assert_events 'span_events == ($report | spans)'
    assert_events '(of("ExecutionSample") | sum_by("\(.stackTrace[0]) \(.sampledThread)"; 1))
        == (of("Unit") | sum_by("unit:\(.unit) \(.eventThread)"; 500)) and (of("Unit") | map(.eventThread) | unique | length) == 3'
    assert_same_report known.json large.jfr

    first_chunk=$(od --endian=big -An -t u8 -j 8 -N 8 large.jfr | tr -d ' ')
    head -c "$first_chunk" large.jfr >first.jfr
    assert_refused first.jfr 'unexpected end of file'
    tail -c "+$((first_chunk + 1))" large.jfr >second.jfr
    assert_refused second.jfr 'a chunk is missing'
}

test_any_bytes_may_be_in_a_name() {
    echo 'int größe(int x) { return x + 1; }' >'日本 "語".c'
    echo 'int f(void) { return 1; }' >$'bad\xff.c'
    record --threshold 0 -- "$CC" -O2 -c '日本 "語".c' $'bad\xff.c'
    read_events buildstats-out/build.jfr
    assert_events '(of("Unit") | map(.unit) | sort) == ["bad\uefff.c", "日本 \"語\".c"] and (of("Pass") | any(.function == "größe"))'
    assert_same_report buildstats-out buildstats-out/build.jfr
    buildstats export chrome-trace buildstats-out/build.jfr -o trace.json
    assert_json trace.json '[.traceEvents[] | select(.cat == "unit").name] | sort == ["bad\uefff.c", "日本 \"語\".c"]'
}

test_collections_and_link_time_work_are_events() {
    use_fixture small
    record --threshold 0 -- make -s CFLAGS="-O2 -flto --param ggc-min-expand=0 --param ggc-min-heapsize=0"
    read_events buildstats-out/build.jfr
    assert_events 'of("GarbageCollection") | length > 0 and length == ($report.units | map(.gc_count) | add)'
    # A linker that waits for its optimizer has no samples.
    assert_events 'of("Link")[0] as $link | (of("Unit") | map(select(.startTime > $link.startTime))) as $inner
        | ($inner | length > 0) and (of("ExecutionSample") | map(select(.stackTrace == ["link:program"]).startTime)
        | all(. as $time | $inner | all($time < .startTime or $time >= .startTime + .duration)))'
}

test_the_chrome_trace_fits_its_schema() {
    record_small --threshold 2000
    buildstats export chrome-trace buildstats-out -o trace.json
    assert_valid chrome-trace trace.json
    assert_json trace.json '[.traceEvents[].cat] | contains(["unit", "link", "phase", "pass"])'
}

test_a_recording_belongs_to_the_run_that_asked_for_it() {
    record_small --jfr
    rm used.o
    record --jfr -- make -s
    assert_equal 1 "$(metric coverage.earlier_units buildstats-out/build.jfr --image program)"
    cmp <(buildstats export metrics buildstats-out) <(buildstats export metrics buildstats-out/build.jfr)

    assert_status 3 buildstats run --jfr -- sh -c "$CC -c used.c; exit 3"
    buildstats report --format json buildstats-out/build.jfr >failed.json
    assert_json failed.json '.exit_status == 3'

    rm used.o
    record -- make -s
    [[ ! -e buildstats-out/build.jfr ]] || fail "the last run's recording is still there"
    assert_status 0 buildstats export jfr buildstats-out -o late.jfr
    assert_contains stderr 'kept no timeline'
    cmp <(buildstats export metrics buildstats-out) <(buildstats export metrics late.jfr)

    assert_status 2 buildstats run --threshold 5ms -- touch ran
    assert_contains stderr '"5ms"'
    [[ ! -e ran ]] || fail "the command ran"
}

test_a_broken_recording_is_refused_by_name() {
    record_small --jfr
    good=buildstats-out/build.jfr
    length=$(stat -c %s "$good")
    for kept in 4 67 68 90 5000 $((length - 1)); do
        head -c "$kept" "$good" >cut.jfr
        assert_refused cut.jfr 'unexpected end of file'
    done
    for at in 6 9 20 23 35 $(seq 200 $((length / 25)) $((length - 1))) $((length - 1)); do
        cp "$good" flipped.jfr
        printf '%b' "\\0$(printf %o $(($(od -An -t u1 -j "$at" -N 1 "$good") ^ 1)))" | dd of=flipped.jfr bs=1 seek="$at" conv=notrunc status=none
        assert_refused flipped.jfr 'corrupt|unexpected end of file'
    done
    cat "$good" "$good" >twice.jfr
    assert_refused twice.jfr 'more data follows'
}

test_a_jvms_recording_is_refused_by_name() {
    need java
    java -XX:StartFlightRecording:filename=jvm.jfr,settings=none -version >/dev/null 2>&1
    assert_refused jvm.jfr 'another program'
}

# With every span kept, neither size depends on the machine's speed.
test_a_recording_is_a_fifth_of_clangs_own_trace() {
    use_example
    record --threshold 0 -- clang++-22 -O2 -c shape.cpp -ftime-trace -ftime-trace-granularity=0
    ours=$(stat -c %s buildstats-out/build.jfr)
    clangs=$(stat -c %s shape.json)
    ((ours * 5 <= clangs)) || fail "$ours bytes are more than a fifth of $clangs"
}

run_tests "$@"
