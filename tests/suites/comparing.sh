#!/bin/bash
# diff, trend and compare.
# shellcheck disable=SC2016 # jq and make have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/fixtures/gate/builds.sh
. "$FIXTURES/gate/builds.sh"

test_diff_names_flags_and_checks_though_lines_move() {
    build old
    build new -DASSERTION -fno-plt
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '.setup == [{name: "flags", old: null, new: "-fno-plt"}]'
    assert_json diff.json '[.sites[] | [.event, .line]] == [["gained_check", $line]]' \
        --argjson line "$(line_of 'the check')"
    assert_status 0 buildstats diff old new --format markdown
    assert_contains stdout '| metric | old | new | change |'

    sed -i '1a\\n\n' new/measure.cc
    cp -r new/buildstats-out before
    (cd new && record -- "$CXX" -O2 -DASSERTION -fno-plt main.cc measure.cc -o app)
    buildstats diff before/build.buildstats.json new --format json -o diff.json
    assert_json diff.json '.sites == []'
}

test_diff_pairs_clones_and_changed_signatures() {
    echo '[[gnu::noinline]] static int scale(int a, int b) { return a * b + b / a; }
          int widen(WIDTH n) { return n * 3; }
          int main(int n, char **) { return scale(n, 7) + widen(n); }' >a.cc
    "$CXX" -O1 -DWIDTH=int a.cc -o old
    "$CXX" -O3 -DWIDTH=double a.cc -o new
    nm new | grep -q 'scale.*\.constprop'
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '[.causes[] | select(.kind == "symbols") | .rows[] | select(.name | test("scale|widen"))]
        | all(.old > 0 and .new > 0) and any(.name == "widen(double)" and .note == "was widen(int)")'
}

test_diff_pairs_a_renamed_library_member() {
    echo 'namespace std { struct box { int MEMBER(int); }; }
          int std::box::MEMBER(int n) { return n * FACTOR; }
          int main() {}' >a.cc
    "$CXX" -O1 -DMEMBER=_M_grow_insert -DFACTOR=1 a.cc -o old
    "$CXX" -O1 -DMEMBER=_M_grow_append -DFACTOR=12345 a.cc -o new
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '[.causes[].rows[] | select(.name | test("_M_grow")) | .note]
        == ["was std::box::_M_grow_insert(int)"]'
}

test_diff_follows_a_site_into_a_renamed_function() {
    build old
    build new -Dmeasure=gauge -DFINAL=
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '[.sites[] | [.event, .function]] == [["lost_devirtualization", "gauge(Square const&)"]]'
}

test_diff_never_reads_lower_coverage_as_a_gain() {
    build old
    build_in_part new
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '.metrics[] | select(.name == "analysis_results.methods.total")
        | .new < .old and .verdict == "incomparable" and .change == null'
    assert_json diff.json 'any(.lines[]; .warning) and all(.causes[]; .kind != "units")'
}

test_redacted_views_hold_no_names() {
    build old-secret
    build new-secret -DTABLE -DFINAL=
    buildstats diff old-secret new-secret --redact --format json -o diff.json
    buildstats trend old-secret new-secret --redact --format json -o trend.json
    assert_json diff.json 'any(.metrics[]; .change >= 30000)'
    assert_status 1 grep -E 'secret|planted|measure\.cc|Square|"app"' diff.json trend.json
}

test_trend_marks_steps_and_not_noise() {
    local i=0 seconds
    for seconds in 20.3 19.1 21.0 19.6 20.4 19.9 26.2 25.1 26.8 25.7; do
        graalvm_file "$i.json" ".resource_usage.total_secs = $seconds
            | .resource_usage.cpu.load = 6 + $i % 3 / 4
            | .image_details.total_bytes += $i * 100 + (if $i >= 3 then 500000 else 0 end)"
        i=$((i + 1))
    done
    buildstats trend ./?.json --format json -o trend
    assert_valid trend trend
    assert_json trend '[.series[] | select(.steps != []) | {(.name): [.steps[].point]}] | add
        == {"image_details.total_bytes": [3], "image_details.other_bytes": [3], "resource_usage.total_secs": [6]}'
    assert_status 0 buildstats trend ./?.json
    grep -qE '3\.json +file size' stdout
}

test_trend_passes_over_lower_coverage() {
    build 1
    build_in_part 2
    buildstats trend 1 2 1 --order given --format json -o trend
    assert_json trend '.series[] | select(.name == "analysis_results.methods.total")
        | .lower_bounds == [1] and .steps == [] and .values[1] < .values[0]'
}

write_makefile() {
    cp "$FIXTURES"/gate/*.{cc,h} .
    printf 'app: main.o measure.o\n\t$(CXX) $^ -o $@\n' >Makefile
}

test_compare_interleaves_and_keeps_files() {
    write_makefile
    mkdir -p out && echo mine >out/notes
    assert_status 0 buildstats compare --toolchain "$CC" --toolchain "$CC -DTABLE" --runs 2 --out out \
        --format json -- sh -c 'echo "${CC##* }" >>order && make -B'
    assert_valid diff stdout
    assert_equal "$CC -DTABLE -DTABLE $CC" "$(xargs <order)"
    assert_json stdout '.old.runs == 2 and (.metrics[] | select(.name == "time.cpu_secs") | .margin > 0)'
    assert_json stdout '.causes[] | select(.kind == "symbols") | .rows[0].name == "planted_table"'
    assert_contains out/notes mine
    [[ -f app && -f main.o ]]
    buildstats diff out/1-* out/2-* | grep -q planted_table
}

write_sources() {
    local index
    for index in 1 2 3; do
        printf '#include <stdio.h>\n#include "generated.h"\nint work%d(int x) { REPEAT(x = x * x + printf("%%d", x);) return x; }\n' "$index" >"unit$index.c"
    done
    cat >build.sh <<'END'
echo "$BUILDSTATS_BUILD_DIR" >>builds
cat >"$BUILDSTATS_BUILD_DIR/generated.h" <<'HEADER'
#define TIMES4(code) code code code code
#ifdef HEAVY
#define REPEAT(code) TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(code)))))
#else
#define REPEAT(code) code
#endif
HEADER
$CC -O1 -fPIC -MD -I "$BUILDSTATS_BUILD_DIR" -c unit1.c -o unit1.o
$CC -O1 -fPIC -shared -I "$BUILDSTATS_BUILD_DIR" unit1.o unit2.c unit3.c -o libunits.so
sha256sum unit1.o unit1.d >sums
END
}

test_compare_times_units_in_pairs_and_saves_its_verdict() {
    write_sources
    assert_status 0 buildstats compare --variant heavy=-DHEAVY --format json -o diff.json -- sh build.sh
    assert_equal 2 "$(wc -l <builds)" "whole builds"
    sha256sum --quiet --check sums
    assert_valid diff diff.json
    assert_json diff.json '.old.runs >= 2 and .old.runs <= 3 and any(.lines[]; .text | contains("paired runs")) and all(.metrics[]; .name != "build.wall_secs")
        and (.metrics[] | select(.name == "time.cpu_secs") | .change > 0 and .margin > 0)
        and ([.causes[] | select(.kind == "stages" or .kind == "function_times") | .rows[0].margin >= 0] == [true, true])'
    buildstats diff buildstats-compare/{1-default,2-heavy} --format json -o again.json
    assert_json again.json '[.lines, .metrics, .causes] == ($first[0] | [.lines, .metrics, .causes])' --slurpfile first diff.json
    assert_status 1 buildstats check buildstats-compare/2-heavy --baseline buildstats-compare/1-default --limit 'time.cpu_secs<=+1%' --format json
    assert_json stdout '.limits[0].value == ($diff[0].metrics[] | select(.name == "time.cpu_secs").new)' --slurpfile diff diff.json
}

test_variants_override_the_projects_flags_and_share_one_table() {
    write_sources
    assert_status 0 buildstats compare --variant plain= --variant same=-O1 --variant unoptimized=-O0 --format json -- sh build.sh
    assert_json stdout '.tables.candidates | map(.name) == ["plain", "same", "unoptimized"] and .[1].code_change == 0 and .[2].code_change > 0'
    assert_status 2 buildstats compare --variant -O2 -- true
    assert_status 2 buildstats compare --variant a= --precision tight -- true
}

test_a_function_that_appears_names_the_caller_that_inlined_it() {
    {
        printf 'void use(int);\nstatic void helper(int value) {\n'
        printf '    use(value + %d);\n' {1..20}
        printf '}\nvoid caller(int value) { helper(value); use(0); }\n'
    } >calls.c
    assert_status 0 buildstats compare --variant 'apart=-fno-inline-functions -fno-inline-small-functions -fno-inline-functions-called-once' -- sh -c '$CC -O2 -fPIC -shared calls.c -o libcalls.so'
    grep -A1 '^  symbol  *helper ' stdout >row
    assert_contains row "no longer inlined into caller ("
    buildstats diff buildstats-compare/{2-apart,1-default} | grep -A1 '^  symbol  *helper ' >row
    assert_contains row "now inlined into caller"
}

test_a_change_in_size_is_explained_by_the_optimizers_decisions() {
    printf 'void add(float *restrict sums, float *terms, int count) {\n    for (int i = 0; i < count; i++)\n        sums[i] += terms[i];\n}\n' >add.c
    assert_status 0 buildstats compare --variant o3=-O3 -- sh -c '$CC -O1 -fPIC -shared add.c -o libadd.so'
    grep -A1 '^  symbol  *add ' stdout >row
    assert_contains row "newly vectorized (add.c:2)"
    assert_status 1 buildstats check buildstats-compare/1-default --baseline buildstats-compare/2-o3 --limit 'optimization.vectorized_loops>=+0' --format github
    assert_contains stdout "::error file=add.c,line=2,"
}

test_link_time_optimization_is_timed_in_whole_builds() {
    write_sources
    assert_status 0 buildstats compare --variant 'plain=' --variant 'lto=-flto -DHEAVY' -- sh build.sh
    assert_contains stderr "whole builds are timed"
    assert_contains stdout "runs each"
}

test_compare_refuses_a_build_that_did_not_recompile() {
    write_makefile
    assert_status 2 buildstats compare --toolchain "$CC" --toolchain "$CC" -- make
    assert_contains stderr 'nothing was recompiled'
    assert_status 2 buildstats compare --toolchain "$CC" --toolchain "$CC" -- make -W main.cc
    assert_contains stderr 'measure.o was linked but not recompiled'
    assert_status 0 buildstats compare --toolchain "$CC" --toolchain "$CC" --runs 1 --prebuilt measure.o -- make -W main.cc
    assert_contains stdout 'Sizes and counters: no change.'
    assert_status 2 buildstats compare --toolchain "$CC" --toolchain "$CC" -- false
    assert_contains stderr 'failed with exit status 1'
}

test_compare_refuses_a_build_that_used_another_compiler() {
    need gcc-12
    write_makefile
    assert_status 2 buildstats compare --toolchain gcc-12 --toolchain "$CC" -- make -B CXX="$CXX"
    assert_contains stderr 'not by gcc-12'
}

run_tests "$@"
