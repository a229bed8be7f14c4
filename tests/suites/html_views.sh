#!/bin/bash
# The views of the HTML pages, their addresses and their search, in Chromium and Firefox.
# shellcheck disable=SC2016 # the inner shells and jq have variables of their own
# shellcheck source=tests/browser/lib.sh
. "$(dirname "$0")/../browser/lib.sh"

# Leaves page.html and page.json
build_store() {
    need_page
    use_fixture page/store
    record --jfr -- make -s
    both report buildstats-out --top 0
}

test_views_equal_the_json() {
    build_store
    check_pages report_views page.html page.json
}

test_address_search_and_links() {
    build_store
    check_pages navigation page.html
}

test_main_flows_in_firefox() {
    need firefox-esr
    build_store
    FIREFOX=$(command -v firefox-esr) check_pages firefox page.html
}

test_objects_and_images_stay_apart() {
    need_page
    use_fixture page/images
    echo 'int unlinked;' >unlinked.c
    record -- sh -ec '$CC -c codec.c -DENCODE=encode_wide -DTABLE_BYTES=50000 -o wide.o
        $CC -c codec.c -DENCODE=encode_narrow -DTABLE_BYTES=3000 -o narrow.o
        $CC -c main.c; $CC -flto -c unlinked.c
        $CC main.o narrow.o wide.o -o both; $CC main.o narrow.o -o single'
    buildstats report buildstats-out --format html -o page.html
    check_pages images page.html
}

test_firmware_has_gauges_and_chains() {
    need_page
    need arm-none-eabi-gcc
    use_fixture firmware
    local compiler=(arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -g -ffunction-sections -fdata-sections)
    "${compiler[@]}" -c board.c '-DCALL=pow(output, 1.5)'
    buildstats run -- "${compiler[@]}" board.o -T board.ld -nostartfiles --specs=nosys.specs -Wl,--gc-sections -lm -o board.elf 2>console
    both report buildstats-out
    buildstats report buildstats-out --filter __ieee754_pow --format html -o cut.html
    buildstats why __ieee754_pow buildstats-out --format json -o why.json
    check_pages firmware page.html cut.html page.json why.json
}

test_remarks_have_bars_and_rows() {
    need_page
    cp "$FIXTURES/page/loops.c" .
    record --remarks -- "$CC" -O3 -shared -fPIC loops.c -o loops.so
    both report buildstats-out --top 0
    buildstats report buildstats-out --top 1 --format html -o cut.html
    check_pages remarks page.html cut.html page.json

    record --remarks --out scalar -- "$CC" -O3 -fno-tree-vectorize -shared -fPIC loops.c -o loops.so
    both diff scalar buildstats-out
    assert_json page.json 'any(.causes[].rows[]; .decisions)'
    check_pages changes page.html page.json
}

test_trend_names_commits() {
    need_page
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=tester GIT_{AUTHOR,COMMITTER}_EMAIL=tester@example.org
    git init -q -b main
    printf '*\n!main.c\n' >.git/info/exclude
    git commit -q --allow-empty -m Start
    local change
    for change in '1000 Add a table' '1000 Change nothing' '90000 Grow the <b>table</b>' '90000 Change nothing again'; do
        echo "const char table[${change%% *}] = {1}; int main(int count, char **arguments) { return table[count]; }" >main.c
        git add main.c
        git commit -q --allow-empty -m "${change#* }"
        record -- "$CC" main.c -o program
        buildstats history save buildstats-out >/dev/null
    done
    both trend git:HEAD~4..HEAD
    check_pages commits page.html page.json
}

test_large_diff_and_trend_are_cut_to_fit() {
    need_page
    echo 'int main(void) {}' >main.c
    record -- sh -c '$CC -c main.c && $CC main.o -o program'
    browse enlarge buildstats-out/build.buildstats.json 40 18000 >large.buildstats.json
    buildstats diff buildstats-out large.buildstats.json --top 0 --format html -o diff.html
    buildstats diff buildstats-out large.buildstats.json --top 0 --format json -o diff.json
    assert_page_fits diff.html

    # Each point of the trend repeats its toolchain's long name.
    jq '.general_info.graalvm_version = "GraalVM " + "x" * 1900 |
        .analysis_results[("types", "fields", "methods")] = {total: 9, reachable: 8, reflection: 7, jni: 6}' \
        "$FIXTURES/page/graalvm.json" >old.json
    jq '.image_details.total_bytes *= 2' old.json >new.json
    local inputs=() index
    for ((index = 0; index < 2400; index++)); do inputs+=(old.json); done
    for ((index = 0; index < 10; index++)); do inputs+=(new.json); done
    buildstats trend "${inputs[@]}" --order given --format html -o trend.html
    buildstats trend "${inputs[@]}" --order given --format json -o trend.json
    assert_page_fits trend.html
    check_pages large_changes diff.html diff.json trend.html trend.json
}

run_tests "$@"
