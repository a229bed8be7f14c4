#!/bin/bash
# `check` passes only what it proved: what is current, which images pair, and how good each number is.
# shellcheck disable=SC2016 # jq and the scripts have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# record_script SCRIPT [RUN_OPTION...]
record_script() {
    record "${@:2}" -- sh -ec "$1"
}

# record_baseline SCRIPT; the tables of the sources have 10 bytes, and 100,000 afterwards
record_baseline() {
    echo 'int main(void) { return 0; }' >main.c
    echo 'const char table[10] = {1};' >table.c
    record_script "$1"
    cp buildstats-out/build.buildstats.json baseline.json
    echo 'const char table[100000] = {1};' >table.c
}

# assert_verdict STATUS [INPUT...]; leaves the verdict in ./stdout
assert_verdict() {
    local expected=$1
    shift
    assert_status "$expected" buildstats check "${@:-buildstats-out}" --baseline baseline.json
}

test_a_new_version_of_a_library_is_compared_with_the_old() {
    record_baseline 'gcc main.c -o app; gcc -shared table.c -o libtable-1.4.so'
    cp table.c renamed.c
    record_script 'rm libtable*; gcc -shared renamed.c -o libtable-1.5.so'
    assert_verdict 1
    assert_contains stdout 'The image libtable-1.5.so is compared with libtable-1.4.so.'
    buildstats trend baseline.json buildstats-out --image libtable-1.5.so --format json -o trend.json
    assert_json trend.json '[.. | objects | select(.name == "image_details.total_bytes") | .values | length] == [2]'
}

test_unpaired_images_are_compared_as_a_pool() {
    record_baseline 'gcc main.c -o app; gcc -shared table.c -o libfirst.so'
    cp table.c other.c
    record_script 'rm libfirst.so; gcc -shared other.c -o libsecond.so'
    assert_verdict 1
    assert_contains stdout '[unpaired images]'
    assert_contains stdout 'The image libfirst.so ('
}

test_a_new_image_is_named_with_its_size() {
    record_baseline 'gcc main.c -o app'
    record_script 'gcc -shared table.c -o libtable.so'
    assert_verdict 0
    assert_contains stdout "The image libtable.so ($((($(stat -c %s libtable.so) + 512) / 1024)) KiB) is new."
}

test_an_image_is_measured_where_the_run_left_it() {
    record_baseline 'gcc main.c table.c -o app'
    record_script 'gcc -g main.c table.c -o app.tmp; rm app; install -D -s app.tmp stage/bin/app; rm app.tmp'
    assert_json buildstats-out/build.buildstats.json '[.images[] | [.path, .total_bytes]] == [["stage/bin/app", $size]]' \
        --argjson size "$(stat -c %s stage/bin/app)"
    assert_verdict 1
    assert_contains stdout 'symbol table +'
}

test_an_image_that_is_copied_over_its_predecessor_is_followed() {
    local script='gcc main.c table.c -o app; cp app dist/app; rm app'
    mkdir dist
    record_baseline "$script"
    sleep 2.1 # longer than the search's tolerance for file times
    record_script "$script"
    assert_verdict 1
    assert_lacks stdout 'Unproven'
    assert_contains stdout 'symbol table +'
}

test_an_image_that_the_build_deletes_is_still_checked() {
    record_baseline 'gcc main.c table.c -o app; tar cf app.tar app; rm app'
    record_script 'gcc main.c table.c -o app; tar cf app.tar app; rm app'
    assert_json buildstats-out/build.buildstats.json '[.other_images[] | select(.removed) | .path] == ["app"]'
    assert_verdict 1
}

test_a_static_librarys_growth_is_charged_to_its_unit() {
    local script='gcc -c table.c main.c; ar rc libtable.a table.o main.o'
    record_baseline "$script"
    record_script "$script"
    assert_verdict 1
    assert_contains stdout 'unit table.c +'
    assert_equal "$(size -A table.o | awk '$1 == ".rodata" { print $2 }')" "$(metric image_details.image_heap.bytes buildstats-out --image libtable.a)"
}

test_debug_info_is_not_a_regression() {
    record_baseline 'gcc main.c -o app'
    record_script 'gcc -g3 -include stdio.h main.c -o app'
    assert_verdict 0
    assert_status 1 buildstats check buildstats-out --baseline baseline.json --limit 'image_details.total_bytes<=+2%|8KiB'
}

test_the_floor_scales_down_for_a_small_image() {
    record_baseline 'gcc main.c table.c -o app'
    for pair in 400:0 2000:1; do
        echo "const char table[${pair%:*}] = {1};" >table.c
        record_script 'gcc main.c table.c -o app'
        assert_verdict "${pair#*:}"
    done
}

test_a_stored_report_in_the_tree_is_not_part_of_the_build() {
    record_baseline 'gcc main.c table.c -o app'
    mv buildstats-out/build.buildstats.json stored.buildstats.json
    rm -r buildstats-out
    "$CC" -fplugin="$(buildstats path)" -c main.c table.c
    "$CC" main.o table.o -o app
    touch -d tomorrow stored.buildstats.json
    assert_verdict 1 . app
    assert_equal "$(stat -c %s app)" "$(metric image_details.total_bytes . app)"
}

test_a_link_outside_run_is_noticed_whatever_its_time() {
    record_baseline 'gcc main.c table.c -o app'
    "$CC" main.c table.c -o app
    touch -r baseline.json -d yesterday app
    assert_verdict 1
    assert_contains stdout 'an image has changed since its link was recorded'
    assert_verdict 0 buildstats-out/build.buildstats.json
    assert_status 0 buildstats diff baseline.json buildstats-out
    assert_contains stderr 'app has changed since it was recorded'
    assert_status 0 buildstats export prometheus buildstats-out
    assert_contains stderr 'app has changed since it was recorded'
    record_script 'gcc main.c table.c -o app'
    assert_verdict 1
    assert_lacks stdout 'Unproven'
}

test_touching_files_changes_no_verdict() {
    record_baseline 'gcc -c main.c table.c; gcc main.o table.o -o app'
    touch -d tomorrow app ./*.o buildstats-out/records/*
    assert_verdict 0
}

test_no_copy_of_an_unsuccessful_build_is_accepted() {
    record_baseline 'gcc main.c -o app'
    for ending in false 'kill -TERM $$' 'kill -KILL $PPID'; do
        ! buildstats run -- sh -c "gcc -c table.c; $ending" 2>/dev/null || fail "the build succeeded"
        rm -rf copy && cp -r buildstats-out copy && touch -d tomorrow copy/records/*
        for input in copy copy/records copy/build.buildstats.json; do
            assert_verdict 2 "$input"
            assert_status 2 buildstats export prometheus "$input"
            assert_status 2 buildstats upload "$input" --to otlp --url http://127.0.0.1:1
        done
        record_script 'rm table.o; gcc main.c -o app'
        assert_verdict 0
    done
}

test_a_build_that_is_under_way_is_refused() {
    record_baseline 'gcc main.c -o app'
    record_script '! buildstats check buildstats-out --baseline baseline.json 2>refusal'
    assert_contains refusal 'under way'
}

test_unrecorded_compiles_come_first_with_a_remedy_that_works() {
    need ccache
    export CCACHE_DIR=$PWD/cache
    local script='ccache gcc -c main.c; gcc main.o -o app'
    record_baseline "$script"
    rm -r buildstats-out
    record_script "$script"
    assert_verdict 1
    head -n 3 stdout >heading
    assert_contains heading 'Unproven'
    assert_contains stdout 'BUILDSTATS_EMBED=1'
    export BUILDSTATS_EMBED=1
    record_baseline "$script"
    rm -r buildstats-out
    record_script "$script"
    assert_verdict 0
}

test_a_cache_hit_on_an_object_that_nothing_links_is_not_lost() {
    need ccache
    export CCACHE_DIR=$PWD/cache
    local script='ccache gcc -c table.c; gcc -c main.c'
    record_baseline "$script"
    record_script "$script" --out other
    record_script "$script"
    assert_verdict 1
    assert_contains stdout 'BUILDSTATS_EMBED=1'
    export BUILDSTATS_EMBED=1
    record_baseline "$script"
    record_script "$script" --out other
    record_script "$script"
    assert_verdict 1
    assert_contains stdout 'objects.data_bytes'
    assert_lacks stdout 'Unproven'
}

test_two_inputs_with_one_image_name_stay_two() {
    mkdir client server
    jq '.image_details.total_bytes = 1000' "$FIXTURES/dashboards/native-image.json" >client/app.json
    jq '.image_details.total_bytes = 2000' "$FIXTURES/dashboards/native-image.json" >server/app.json
    buildstats export metrics client/app.json server/app.json >metrics.json
    assert_json metrics.json '[to_entries[] | select(.key | endswith("/image_details.total_bytes")) | .value] == [1000, 2000]'
}

test_static_libraries_and_unrecorded_steps_survive_a_trace() {
    record_baseline 'true'
    assert_status 0 buildstats run --jfr -- sh -ec 'gcc -c main.c table.c; ar rc libtable.a table.o; gcc main.o -o app; ld -e main --oformat binary main.o -o flat'
    buildstats report buildstats-out/build.jfr --format json -o traced.json
    assert_json traced.json '[.other_images[].path] == ["libtable.a"] and (.unrecorded_steps | length) == 1'
}

run_tests "$@"
