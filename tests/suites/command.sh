#!/bin/bash
# The command: its exports, its output directory, and what it makes of bad input.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

record_small() {
    use_fixture small
    record -- make -s
}

test_build_output_in_every_schema() {
    record_small
    local marks='[(.analysis_results | has("classes"), has("types"), (.methods | has("foreign_downcalls"), has("foreign_upcalls")))] | map(if . then "y" else "n" end) | add'
    for pair in 0.9.0:ynnn 0.9.1:yynn 0.9.2:yyyn 0.9.3:yyyy 0.9.4:nyyy; do
        buildstats export build-output buildstats-out --schema "${pair%:*}" >out.json
        assert_valid_build_output "${pair%:*}" out.json
        assert_equal "${pair#*:}" "$(jq -r "$marks" out.json)" "the keys of ${pair%:*}"
    done
    cmp out.json buildstats-out/program-build-output-stats.json
    buildstats export metrics buildstats-out >metrics.json
    assert_valid metrics metrics.json
    buildstats report buildstats-out --format json >report.json
    assert_valid report report.json
    cmp metrics.json <(buildstats export metrics report.json)
}

test_statistics_has_every_key_of_graalvms() {
    record_small
    assert_json buildstats-out/program-timing-stats.json '
        ([keys[] | select(test("^total_(null_pointer|array_store|unstructured_locking|long_exact_overflow)_"))] | length == 20)
        and ([keys[] | select(endswith("_after_high_tier"))] | length == 20)
        and has("total_time") and has("classlist_time") and has("analysis_time") and has("compile_time") and has("image_memory")'
    local sample=$SOURCE_DIR/../shared/graalvm/samples/22.3-a-timing.json
    [[ ! -f $sample ]] || assert_json buildstats-out/program-timing-stats.json \
        '($theirs[0] | keys | map(select(startswith("total_")))) - keys == []' --slurpfile theirs "$sample"
}

test_exports_imports_and_blobs_equal_binutils() {
    printf '#include <stdio.h>\nint elsewhere(void);\nint Java_a_b(void) { return puts("") + elsewhere(); }\nint plain(void) { return 1; }\n' >lib.c
    head -c 1234 /dev/zero >blob
    ld -r -b binary -z noexecstack blob -o blob.o
    record -- "$CC" -shared -fPIC lib.c blob.o -o lib.so
    assert_json buildstats-out/lib.so-build-output-stats.json '
        .analysis_results.methods.jni == 1 and .image_details.image_heap.resources == {count: 1, bytes: 1234}
        and .image_details.code_area.compilation_units == 2
        and .analysis_results.methods.foreign_upcalls == $exported and .analysis_results.methods.foreign_downcalls == $imported + 1' \
        --argjson exported "$(readelf -W --dyn-syms lib.so | grep FUNC | grep -vc UND)" --argjson imported "$(readelf -W --dyn-syms lib.so | grep -c 'FUNC.*UND')"
    assert_equal 0 "$(metric coverage.unrecorded_objects)"
}

test_images_that_share_a_name_get_their_directories() {
    use_fixture small
    mkdir one two
    record -- sh -c "for to in one/tool two/tool other; do $CC main.c used.c -o \$to; done"
    assert_equal "one-tool other two-tool" "$(table images | jq -r '[.[].name] | sort | join(" ")')"
    assert_status 2 buildstats export build-output buildstats-out
    assert_contains stderr --image
    buildstats export build-output buildstats-out -o all/
    assert_json all/one-tool-build-output-stats.json '.general_info.name == "tool"'
    echo mine >buildstats-out/mine-build-output-stats.json
    rm -r one
    record --exclude other -- true
    assert_equal "build.buildstats.json mine-build-output-stats.json records tool-build-output-stats.json tool-timing-stats.json" "$(cd buildstats-out && echo *)"
}

test_an_incremental_build_has_whole_counts_and_only_its_own_times() {
    record_small
    cp -r buildstats-out whole
    sleep 0.01
    touch used.c
    record -- make -s
    assert_equal "$(metric analysis_results.methods.total whole)" "$(metric analysis_results.methods.total)"
    table units >units.json
    assert_json units.json '[.[] | select(.seconds != "").name] == ["used.c"] and ([.[] | select(.state == "earlier")] | length == 2)'
    assert_contains console "2 units came from an earlier run"
    record -- make -s
    assert_equal null "$(metric time.cpu_secs)"
    assert_valid_build_output 0.9.4 buildstats-out/program-build-output-stats.json
}

test_run_is_transparent() {
    assert_status 7 buildstats run -- sh -c 'cat; exit 7' <<<"passed through"
    assert_equal "passed through" "$(<stdout)"
    assert_status 127 buildstats run -- no-such-command
    assert_status 0 buildstats run -- true
    assert_contains stderr "No compile was recorded"
    assert_lacks stderr $'\033'
    use_fixture small
    assert_status 0 buildstats run --out main.c/out -- make -s
    assert_equal 1 "$(wc -l <stderr)"
    ./program >/dev/null
}

test_records_only_leaves_the_report_for_later() {
    use_fixture small
    assert_status 0 make -s CC="buildstats run --records-only -- $CC"
    [[ ! -s stderr && ! -e buildstats-out/build.buildstats.json ]]
    assert_equal "main.c used.c" "$(units_of program)"
}

test_a_compiler_without_an_adapter_costs_one_warning() {
    use_fixture small
    mkdir -p bare/lib
    cp -r "$BUILD_DIR/bin" bare
    cp -r "$BUILD_DIR/lib/buildstats" bare/lib
    rm bare/lib/buildstats/gcc-*.so
    assert_status 0 bare/bin/buildstats run -- make -s
    assert_equal 1 "$(grep -c 'warning: this install has no adapter' stderr)"
    assert_contains stderr "0 of 3 linked objects"
    assert_contains stderr "No adapter recorded 3 units"
    assert_contains stderr "buildstats adapter build /"
    [[ ! -e buildstats-out/program-build-output-stats.json ]]
}

test_colour_is_only_for_a_terminal() {
    need script
    record_small
    TERM=xterm script -qec "buildstats report buildstats-out" /dev/null >coloured
    assert_contains coloured $'\033[1m'
    TERM=xterm NO_COLOR=1 script -qec "buildstats report buildstats-out" /dev/null >plain
    assert_lacks plain $'\033'
}

assert_refused() {
    assert_status 2 buildstats report "$1"
    assert_contains stderr "$1"
    assert_contains stderr "$2"
    [[ ! -s stdout ]]
}

test_broken_input_is_named() {
    record_small
    local good=buildstats-out/build.buildstats.json
    head -c 3000 "$good" >short.json
    jq '.version = 4' "$good" >newer.json
    jq '.images[0].symbols.section = 9999' "$good" >stray.json
    jq '.units[0].passes.rows += 1' "$good" >ragged.json
    jq '.units[0].passes.us[0] = 1e300' "$good" >huge.json
    printf '{"format":"buildstats","x":%s' "$(printf '[%.0s' {1..100000})" >deep.json
    head -c 5000 program >short.elf
    echo '{"name": "other"}' >foreign.json
    jq '.units[0].packed_tables |= .[:500] + "AAAA" + .[504:]' buildstats-out/records/used.o*.json >flipped.json
    mkdir empty tree
    cp short.json tree/a.o.buildstats.json
    mkfifo pipe
    assert_refused short.json "unexpected end of file at offset 3000"
    assert_refused newer.json "version 4"
    assert_refused stray.json 'refers to row 9999 of "sections"'
    assert_refused ragged.json 'the column "name" of "passes" has'
    assert_refused huge.json "out of range"
    assert_refused flipped.json "corrupt"
    assert_refused deep.json "limit"
    assert_refused short.elf "unexpected end of file"
    assert_refused foreign.json "is not a record"
    assert_refused empty "no records"
    assert_refused tree "a.o.buildstats.json"
    assert_refused absent "No such file"
    assert_refused pipe "not a regular file"
}

test_a_report_reads_the_same_however_it_was_saved() {
    record_small
    local good=buildstats-out/build.buildstats.json
    buildstats export metrics "$good" >expected
    jq -S '.later = {key: [1]} | .units[0].passes.later = [2]' "$good" >sorted.json
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$good"; } >windows.json
    iconv -t UTF-16 "$good" >wide.json
    for file in sorted.json windows.json wide.json; do
        cmp expected <(buildstats export metrics "$file")
    done
}

test_bad_usage_is_explained() {
    record_small
    for arguments in "" "frobnicate" "report" "report --wat buildstats-out" "report buildstats-out --format xml" "export xml buildstats-out" \
        "export csv buildstats-out --table nope" "report buildstats-out --image nope" "report buildstats-out --top many" "run" "path extra" \
        "export build-output buildstats-out --schema 1.0" "export build-output program" "report buildstats-out -o /dev/full"; do
        # shellcheck disable=SC2086 # several arguments
        assert_status 2 buildstats $arguments
        [[ -s stderr && ! -s stdout ]] || fail "'$arguments' explained nothing"
    done
    assert_status 0 buildstats export --help
    assert_contains stdout --schema
}

test_doctor_tries_each_compiler() {
    assert_status 0 buildstats doctor
    grep -A1 -E '^ +gcc +GCC 16' stdout | grep -q 'records compiles, and links'
}

run_tests "$@"
