#!/bin/bash
# The pages of --format html, in a real Chromium. The scripts in tests/browser drive it.
# shellcheck source=tests/browser/lib.sh
. "$(dirname "$0")/../browser/lib.sh"

test_figures_equal_the_json() {
    build_shapes out
    both report out --top 0
    check_pages report_figures page.html page.json program
    assert_contains page.html 'The Apache Software Foundation'
    assert_contains page.html 'Baidu'
}

test_mouse_keyboard_and_dark() {
    build_shapes out
    buildstats report out --format html -o page.html
    check_pages report_use page.html
}

test_top_and_filter_say_what_they_fold() {
    build_shapes out
    buildstats report out --format html --top 1 --filter SQUARE -o page.html
    browse show page.html >shown
    assert_contains shown 'Folded away, and not in this file'
    assert_contains shown 'only the rows that --filter matched'
    assert_contains shown 'vtable for shapes::Square'
}

test_names_stay_text() {
    need_page
    local source='</script><img src=x>.c' symbol='<!--<script><img src=y>'
    mkdir '<'
    printf '__asm__(".data; \\"%s\\": .zero 90000; .size \\"%s\\", 90000; .type \\"%s\\", @object");\nint main(void) {}\n' \
        "$symbol" "$symbol" "$symbol" >"$source"
    record -- "$CC" "$source" -o '<img src=z>'
    buildstats report buildstats-out --format html -o page.html
    browse show page.html 'src=x' >shown
    assert_contains shown "details: $source"
    assert_contains shown "tooltip: $source"
    assert_contains shown "tooltip: $symbol"
    assert_contains shown '<img src=z>'

    cp -r buildstats-out '</script><img src=w>'
    for command in diff trend; do
        buildstats "$command" buildstats-out '</script><img src=w>' --format html -o page.html
        browse show page.html >shown
        assert_contains shown '</script><img src=w>'
    done
}

test_redact_leaves_no_name() {
    build_shapes old-secret
    build_shapes new-secret -DLOOKUP_BYTES=70000
    local command name
    for command in 'report old-secret' 'diff old-secret new-secret' 'trend old-secret new-secret'; do
        # shellcheck disable=SC2086 # a command and its inputs
        buildstats $command --redact --format html -o "${command%% *}.html"
        for name in shapes make_square total_area main.cpp main.o '"program"' secret "$PWD"; do
            assert_lacks "${command%% *}.html" "$name"
        done
    done
    browse show report.html >shown
    assert_contains shown 'Where the bytes went'
}

test_inputs_with_parts_missing() {
    build_shapes out
    buildstats report program --format html -o page.html
    browse show page.html >shown
    assert_contains shown 'shapes::lookup'
    assert_lacks shown 'Where the time went'

    record --out objects -- "$CXX" -c shapes.cpp
    buildstats report objects --format html -o page.html
    browse show page.html >shown
    assert_contains shown 'all objects'

    buildstats report "$FIXTURES/page/graalvm.json" --format html -o page.html
    browse show page.html >shown
    assert_contains shown '8.58 MiB'
}

test_large_build_is_folded_to_fit() {
    build_shapes out
    browse enlarge out/build.buildstats.json 2000 100000 >large.buildstats.json
    buildstats report large.buildstats.json --format html -o page.html
    assert_page_fits page.html
    check_pages large_report page.html large.buildstats.json 2000 100000
}

test_diff_and_trend_equal_their_json() {
    build_shapes old -O0
    build_shapes new -DLOOKUP_BYTES=70000
    both diff old new
    check_pages changes page.html page.json
    both trend old new "$FIXTURES/page/graalvm.json"
    assert_json page.json '.points[2].toolchain | test("GraalVM")'
    check_pages changes page.html page.json
}

test_compare_shows_its_margins() {
    need_page
    echo 'int main(int count, char **words) { return count * **words; }' >main.c
    # shellcheck disable=SC2016 # the inner shell's variables
    buildstats compare --toolchain "$CC -O0" --toolchain "$CC -O2" --runs 3 --format html -o page.html -- \
        sh -c '$CC main.c -o program' 2>console
    # No second comparison would give the same times.
    extract_document page.html >page.json
    assert_valid diff page.json
    assert_json page.json 'any(.causes[].rows[]; .margin > 0)'
    check_pages changes page.html page.json
}

test_building_without_node_names_the_option() {
    need cmake
    local configure=(cmake -S "$SOURCE_DIR" -B tree -DBUILDSTATS_COMPILERS=gcc -DBUILD_TESTING=OFF -DBUILDSTATS_NODE=/bin/false)
    assert_status 1 "${configure[@]}"
    assert_contains stderr '-DBUILDSTATS_HTML=OFF'
    assert_status 0 "${configure[@]}" -DBUILDSTATS_HTML=OFF
}

run_tests "$@"
