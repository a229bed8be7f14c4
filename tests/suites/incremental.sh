#!/bin/bash
# Incremental runs of a build that is large enough for threads, and for work during the build.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

UNIT_COUNT=120

# The pause lets `run` finish with the earlier records.
build_program() {
    record "$@" -- sh -c 'make -s -j2 && sleep 0.5'
}

# The oracle: such a run prepares nothing during the build.
record_on_one_core() {
    taskset --cpu-list "$(get_first_core)" buildstats run "$@" 2>/dev/null
}

create_project() {
    for index in $(seq "$UNIT_COUNT"); do
        printf '#include <stddef.h>\nsize_t function_%d(size_t x) { return x * %d; }\n' "$index" "$index" >"unit_$index.c"
    done
    echo 'int main(void) { return 0; }' >main.c
    # shellcheck disable=SC2016 # make expands them
    printf 'program: $(patsubst %%.c,%%.o,$(wildcard *.c))\n\t$(CC) $^ -o $@\n' >Makefile
    build_program
}

test_a_rebuild_of_one_file_reports_what_its_records_hold() {
    create_project
    echo 'int added_function(void) { return 7; }' >>unit_7.c
    rm unit_9.c unit_9.o
    build_program
    local report=buildstats-out/build.buildstats.json
    assert_json "$report" "(.units | length) == $UNIT_COUNT"
    assert_json "$report" '[.units[] | select(.earlier | not) | .source] == ["unit_7.c"]'
    # Only a draft has the new unit last.
    (($(nproc) == 1)) || assert_json "$report" '.units[-1].source == "unit_7.c"'
    assert_equal '' "$(find buildstats-out -name '*.tmp')"

    cp "$report" prepared.json
    record_on_one_core -- true
    # shellcheck disable=SC2016 # jq's variable
    local tables='.names as $names | .units | sort_by(.source) | map([.source, .functions.id, .passes.us, ([.files.path, .passes.name] | flatten | map(select(. > 0) | $names[. - 1]))])'
    assert_equal "$(jq -c "$tables" "$report" | cksum)" "$(jq -c "$tables" prepared.json | cksum)"
    assert_equal "$(table includes "$report" | jq -c 'map([.name, .location, .count])')" "$(table includes prepared.json | jq -c 'map([.name, .location, .count])')"
}

test_an_object_that_changes_after_it_was_read_ahead_is_read_again() {
    echo 'int first(void); int main(void) { return first(); }' >main.c
    echo 'int one(void) { return 1; } int two(void) { return 2; }' >numbers.c
    echo 'int one(void); int first(void) { return one(); }' >first.c
    local build='cc -c main.c numbers.c first.c && ar rc libfirst.a first.o && cc main.o libfirst.a numbers.o -o program'
    record -- sh -c "$build"
    # Only a relocation of the member differs, and of the object only its symbols.
    sed -i 's/one/two/g' first.c
    sed -i 's/return 1; }/return 1; } int three(void) { return one(); }/' numbers.c
    record -- sh -c "sleep 0.5 && $build"
    buildstats why two buildstats-out >two.txt
    assert_contains two.txt first
    buildstats why one buildstats-out >one.txt
    assert_contains one.txt three
    assert_lacks one.txt libfirst.a
}

test_the_files_of_an_image_that_is_not_linked_again_are_those_of_a_plain_run() {
    echo 'struct shape { virtual int area(); int width; }; int measure(shape *s) { return s->area() + s->width; }' >measure.cpp
    echo 'struct point { int x; }; int get_x(point *p) { return p->x; }' >point.cpp
    record -- sh -c 'c++ -fPIC -c measure.cpp point.cpp && c++ -shared measure.o -o measure.so && c++ -shared point.o -o point.so'
    echo 'int get_zero() { return 0; }' >>point.cpp
    record -- sh -c 'sleep 0.5 && c++ -fPIC -c point.cpp && c++ -shared point.o -o point.so'
    assert_json buildstats-out/point.so-build-output-stats.json '.analysis_results.methods.reachable == 2'
    local counts='del(.resource_usage.cpu.parallelism)' expected actual
    actual=$(jq -c "$counts" buildstats-out/measure.so-*.json)
    record_on_one_core -- true
    expected=$(jq -c "$counts" buildstats-out/measure.so-*.json)
    assert_equal "$expected" "$actual"
    assert_json buildstats-out/measure.so-build-output-stats.json '.analysis_results.fields.reachable > 0'
}

test_a_draft_over_the_limit_on_file_sizes_leaves_the_build_alone() {
    create_project
    (ulimit -f 40 && buildstats run -- sh -c 'sleep 0.5 && echo built' >output 2>errors)
    assert_equal built "$(<output)"
    assert_equal '' "$(find buildstats-out -name '*.tmp')"
}

test_a_rebuild_keeps_no_name_that_it_excludes_or_redacts() {
    create_project
    touch main.c
    BUILDSTATS_REDACT=1 build_program
    assert_lacks buildstats-out/build.buildstats.json function_5
    touch main.c
    build_program --exclude program --exclude unit_5.c
    assert_contains buildstats-out/build.buildstats.json unit_6.c
    assert_lacks buildstats-out/build.buildstats.json '"function_5"'
}

test_the_digest_covers_the_records_that_the_run_rewrote_and_deleted() {
    need strace
    create_project
    rm unit_9.c unit_9.o
    touch main.c
    build_program
    # With the right digest, `report` hashes each record and parses none, so it opens each once.
    ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=openat buildstats report buildstats-out >/dev/null
    assert_equal 1 "$(grep -c 'records/main\.o-' trace)"
}

test_the_exports_of_an_image_that_was_not_linked_again_are_current() {
    use_fixture small
    record -- sh -c '$CC -c main.c used.c && $CC main.o used.o -o program'
    record -- true
    local file=buildstats-out/program-build-output-stats.json inode
    cp "$file" expected.json
    inode=$(stat -c %i "$file")
    touch -d '1 hour ago' "$file"
    record -- true
    assert_equal "$inode" "$(stat -c %i "$file")" 'the inode'
    assert_equal "$file" "$(find "$file" -mmin -30)" 'the recent file'
    local change
    # shellcheck disable=SC2016 # sed has its own $
    for change in 's/program/pogrom!/' '$s/$/ /' '$d' d; do
        sed -i "$change" "$file"
        ! cmp -s expected.json "$file" || fail "$change changed nothing"
        record -- true
        cmp expected.json "$file"
    done
}

run_tests "$@"
