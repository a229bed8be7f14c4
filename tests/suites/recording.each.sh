#!/bin/bash
# `run` and the plugin alone, in each compiler: nothing changes, and the numbers are right.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_a_cxx_build_is_unchanged_and_fully_recorded() {
    use_example
    assert_same_build "*.o *.a shapes" make -s CFLAGS="-O2 -g"
    assert_equal "checksum.c main.cpp shape.cpp" "$(units_of shapes)"
    assert_equal 0 "$(metric coverage.unrecorded_objects)"
    assert_valid report buildstats-out/build.buildstats.json
    assert_valid_build_output 0.9.4 buildstats-out/shapes-build-output-stats.json
    assert_valid statistics buildstats-out/shapes-timing-stats.json
    assert_json buildstats-out/shapes-build-output-stats.json '
        (.analysis_results | all(.reachable > 0 and .reachable <= .total)) and .analysis_results.types.reflection > 0
        and (.general_info.graalvm_version | test("^(GCC|Clang) \($major)[.]")) and (.general_info.java_version | startswith("C++"))
        and .general_info.graal_compiler.optimization_level == "2" and ([.. | numbers | select(. < 0)] == [])' --arg major "$MAJOR"
    for key in stages families passes units headers templates template_sets functions sections unit_sizes archives namespaces symbol_sets symbols virtual_calls checks sites; do
        table "$key" >rows
        assert_json rows 'length > 1' --arg table "$key"
    done
    table passes >rows
    assert_json rows '[.[] | select(.name | startswith("(") | not) | .stage] | unique | contains(["ipa", "optimize", "codegen"])'
    assert_json rows '[.[].family] | contains(["parsing", "templates", "inlining", "loops", "instruction_selection", "register_allocation"])'
}

test_other_flags_leave_the_output_alone() {
    use_fixture small
    for flags in "-O0" "-Os -g -pipe" "-O2 -g -gsplit-dwarf" "-O2 -g -gz" "-O2 -fsanitize=undefined" "-O2 -frecord-gcc-switches"; do
        make -s clean
        assert_same_build "*.o *.a program" make -s CFLAGS="$flags"
        assert_equal "main.c used.c" "$(units_of program)" "the units with $flags"
    done
}

test_the_plugin_alone_leaves_objects_alone() {
    use_fixture sites
    for flags in "-O2" "-O2 -g" "-O2 -flto -frandom-seed=1"; do
        # shellcheck disable=SC2086 # several flags
        "$CXX" $flags -c calls.cpp -o plain.o
        mv plain.o expected.o
        # shellcheck disable=SC2086
        "$CXX" $flags -fplugin="$(buildstats path)" -fplugin-arg-buildstats-threshold=1 -c calls.cpp -o plain.o 2>stderr
        cmp expected.o plain.o
        [[ ! -s stderr ]]
        assert_valid report plain.o.buildstats.json
    done
}

# The sums of readelf's sections, by the rules in docs/numbers.md.
sizes_by_readelf() {
    readelf -SW "$1" | sed -n 's/^ *\[ *[1-9][0-9]*\] //p' | while read -r name type _ _ size _ flags _; do
        if [[ $name == .debug_* ]]; then
            echo "debug $((16#$size))"
        elif [[ $type == PROGBITS && $flags == *AX* ]]; then
            echo "code $((16#$size))"
        elif [[ $type =~ PROGBITS|_ARRAY && $flags == *A* && ! $name =~ ^.(eh_frame|gcc_except|sframe|interp|got) ]]; then
            echo "data $((16#$size))"
        fi
    done | awk '{ sum[$1] += $2 } END { print sum["code"] + 0, sum["data"] + 0, sum["debug"] + 0 }'
}

assert_sizes_of() {
    assert_equal "$(sizes_by_readelf "$1") $(stat -c %s "$1")" \
        "$(jq -r '.image_details | "\(.code_area.bytes) \(.image_heap.bytes) \(.debug_info.bytes // 0) \(.total_bytes)"' "$2")" "the sizes of $1"
    assert_json "$2" '.image_details | .code_area.bytes + .image_heap.bytes + (.debug_info.bytes // 0) <= .total_bytes'
}

test_sizes_equal_readelfs() {
    use_fixture small
    for flags in "-O2" "-g -gz" "-g -gsplit-dwarf"; do
        make -s clean
        record -- make -s CFLAGS="$flags"
        assert_sizes_of program buildstats-out/program-build-output-stats.json
        for key in sections symbols units unit_sizes archives; do
            table "$key" >rows
            assert_json rows '([.[].bytes | numbers] | add) == $length' --argjson length "$(stat -c %s program)" --arg table "$key"
        done
    done
}

test_the_plugin_alone_measures_its_object() {
    use_fixture small
    for flags in "-O2" "-O2 -g -pipe" "-g -gz -gsplit-dwarf"; do
        # shellcheck disable=SC2046,SC2086 # several flags
        "$CC" $flags $(buildstats flags) -fplugin-arg-buildstats-build-output=out.json -fplugin-arg-buildstats-schema=0.9.2 -c main.c
        assert_sizes_of main.o out.json
        assert_valid_build_output 0.9.2 out.json
    done
    BUILDSTATS_STATISTICS=1 BUILDSTATS_DIR=kept "$CC" -fplugin="$(buildstats path)" -c used.c
    assert_valid statistics kept/used.o-*-timing-stats.json
    [[ ! -e used.o.buildstats.json ]]
}

test_units_are_tied_to_an_image_by_their_symbols() {
    use_fixture small
    make -s CFLAGS="-O2 $(buildstats flags)"
    buildstats report . program --format json >report.json
    assert_equal "main.c used.c" "$(units_of program report.json)"
    assert_contains report.json "by their symbols"
    "$CC" -O0 -c used.c
    touch -d '+1 minute' used.o
    make -s 2>/dev/null
    assert_equal 1 "$(metric coverage.unrecorded_objects . program)" "after a rebuild without the plugin"
}

test_definitions_are_counted() {
    use_fixture small
    "$CC" -fplugin="$(buildstats path)" -O1 -c used.c
    buildstats export metrics used.o.buildstats.json >metrics.json
    assert_json metrics.json '[.["analysis_results." + ("types", "fields", "methods") + "." + ("total", "reachable")]] | sort == [1, 1, 2, 2, 2, 4]'
    assert_equal "2 1" "$(jq -r '"\(.["analysis_results.types.total"]) \(.["analysis_results.types.reachable"])"' metrics.json)"
}

test_self_times_sum_to_the_units_time() {
    use_fixture small
    record -- make -s
    assert_json buildstats-out/build.buildstats.json '.units | length == 3 and all((.passes.us | add) == .process.wall_us and .process.cpu_us > 0 and .process.peak_rss_bytes > 1e6)'
}

# Both clocks run in one process, so a busy machine slows them alike.
test_the_front_end_agrees_with_the_compilers_own_timer() {
    [[ $FAMILY == clang || $MAJOR -ge 16 ]] || return 0 # older GCCs' timers distort what they measure
    use_example
    local theirs
    if [[ $FAMILY == gcc ]]; then
        "$CXX" -O2 -fplugin="$(buildstats path)" -ftime-report -c main.cpp 2>timers
        theirs=$(awk -F: '/phase (parsing|lang. deferred)/ { sum += $2 } END { print sum * 1e6 }' timers)
    else
        "$CXX" -O2 -fplugin="$(buildstats path)" -ftime-trace -c main.cpp
        theirs=$(jq '[.traceEvents[] | select(.name == "Frontend")][0].dur' main.json)
    fi
    assert_json "$(opened main.o.buildstats.json)" '.names as $names | .units[0].passes | [.stage, .us] | transpose
        | map(select($names[.[0] - 1] == "frontend")[1]) | add / $theirs | . > 0.85 and . < 1.15' --argjson theirs "$theirs"
}

# The trace grows with the time that the compile takes, and so does the record.
test_a_record_is_small() {
    use_example
    "$CC" -O2 -fplugin="$(buildstats path)" -c checksum.c
    (($(stat -c %s checksum.o.buildstats.json) < 16000))
    [[ $FAMILY == clang ]] || return 0
    "$CXX" -O2 -fplugin="$(buildstats path)" -ftime-trace -c main.cpp
    local bytes
    bytes=$(stat -c %s main.o.buildstats.json)
    ((bytes < 16000 || bytes * 10 < $(stat -c %s main.json)))
}

test_one_command_with_several_sources() {
    use_fixture small
    record -- "$CC" -O2 main.c used.c -o program
    record -- "$CC" -O2 -pipe main.c used.c -o program
    assert_equal "main.c used.c" "$(units_of program)"
    assert_equal 2 "$(jq '.units | length' buildstats-out/build.buildstats.json)" "units after the temporary objects changed"
    "$CC" -fplugin="$(buildstats path)" main.c used.c -o alone
    buildstats report alone-*.buildstats.json alone --format json >report.json
    assert_equal "main.c used.c" "$(units_of alone report.json)"
}

assert_one_warning() {
    assert_status 0 "$CC" -Werror -fplugin="$(buildstats path)" "${@:2}" -c used.c
    assert_equal 1 "$(wc -l <stderr)" "lines on stderr"
    assert_contains stderr "$1"
    [[ ! -s stdout && -s used.o && ! -e used.o.buildstats.json ]]
    rm used.o
}

test_trouble_costs_one_warning() {
    use_fixture small
    assert_one_warning 'unknown setting "colour"' -fplugin-arg-buildstats-colour=red -fplugin-arg-buildstats-size
    assert_one_warning 0.9.7 -fplugin-arg-buildstats-schema=0.9.7
    BUILDSTATS_THRESHOLD=soon assert_one_warning soon
    assert_one_warning main.c/records -fplugin-arg-buildstats-dir=main.c/records
    mkdir bare
    cp "$(buildstats path)" bare
    assert_status 0 "$CC" -Werror -fplugin=bare/buildstats.so -c used.c
    assert_equal 1 "$(wc -l <stderr)"
    assert_contains stderr "no adapter"
}

test_a_failed_compile_writes_nothing() {
    echo 'int f(void) { return missing; }' >error.c
    echo 'int f(void) { int idle; return 0; }' >warning.c
    echo '#include "absent.h"' >fatal.c
    echo '__asm__("no_such_instruction");' >assembler.c
    for source in error.c warning.c fatal.c; do
        assert_status 1 "$CC" -Wall -Werror -fplugin="$(buildstats path)" -c "$source"
    done
    assert_status 1 buildstats run -- "$CC" -c assembler.c
    assert_contains stderr "The build failed"
    assert_equal buildstats-out/build.buildstats.json "$(find . -type f -name '*.json' ! -name '*.status.*' -printf '%P\n' -o -name '.draft*' -print)"
}

test_work_that_makes_no_object_is_left_alone() {
    use_fixture small
    for flags in "-E" "-S -o -" "-fsyntax-only" "-c -o /dev/null" "-M"; do
        # shellcheck disable=SC2086 # several flags
        cmp <("$CC" $flags used.c 2>&1) <("$CC" -fplugin="$(buildstats path)" $flags used.c 2>&1)
    done
    assert_equal "" "$(find . -name '*.json')"
}

run_tests "$@"
