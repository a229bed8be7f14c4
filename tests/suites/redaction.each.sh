#!/bin/bash
# Redaction drops every name and every digest, and no number.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The digests of names and of objects in a report.
digests_of() {
    jq -r '.. | objects | (.digest | arrays[], numbers | select(. > 1000000)), (.id | strings | scan(".{7}") | select(endswith("AAA") | not))' "$1" | sort -u
}

# assert_anonymous DIRECTORY; a recording's report is compressed, so that is searched unpacked as well
assert_anonymous() {
    local recording
    for recording in "$1"/*.jfr; do buildstats report --format json --top 0 "$recording" -o "$recording.json"; done
    ! grep -rai -o '.\{0,30\}zanzibar.\{0,30\}' "$1" >&2 || fail "a name is left"
    ! grep -ra -o -F -e "$PWD" -e /usr/ -e std:: -e _ZN "$1" >&2 || fail "a path or a symbol is left"
    [[ -s digests ]] || fail "there are no digests to look for"
    ! grep -ra -o -F -f digests "$1" >&2 || fail "a digest is left"
}

test_no_output_holds_a_name_and_every_number_stays() {
    mkdir zanzibar_home && cd zanzibar_home
    use_fixture secret
    record --threshold 50 -- make -s CC="$CC" CXX="$CXX"
    assert_contains buildstats-out/build.buildstats.json 'ZanzibarBox<int>'
    digests_of buildstats-out/build.buildstats.json >digests

    assert_status 2 buildstats export '?' buildstats-out
    read -ra formats < <(sed 's/.*there are //; s/,//g' stderr)
    for format in "${formats[@]}"; do
        buildstats export "$format" buildstats-out --redact -o out/
    done
    for table in passes units headers templates functions symbols sections sites; do
        buildstats export csv --table "$table" buildstats-out --redact -o out/
    done
    for format in text markdown json html; do
        buildstats report buildstats-out --format "$format" --top 0 --redact -o out/report."$format"
    done
    assert_anonymous out
    [[ $(ls out) != *zanzibar* ]] || fail "a file is named after an image"

    for redacted in out/report.json out/build.jfr; do
        # A section with a name of the user's has no metric once it is redacted.
        local values='to_entries | map(select(.key | test("sections[.].*zanzibar") | not).value)'
        cmp <(buildstats export metrics buildstats-out | jq "$values") <(buildstats export metrics "$redacted" | jq "$values")
        cmp <(table passes) <(table passes "$redacted")
        # The twins' objects are equal, yet each image keeps its own.
        cmp <(table units buildstats-out --image libzanzibar.so | jq 'map(del(.name, .object))') \
            <(table units "$redacted" --image image-1 | jq 'map(del(.name, .object))')
    done
    table sections out/report.json >rows
    assert_json rows 'map(.name) | index(".text") and index(".debug_info")'
    assert_valid report out/report.json
}

test_the_plugins_setting_writes_only_what_was_asked_for() {
    use_fixture secret
    "$CXX" -O2 -c zanzibar_main.cpp -fplugin="$(buildstats path)"
    mv zanzibar_main.o.buildstats.json named.json
    digests_of "$(opened named.json)" >digests
    BUILDSTATS_REDACT=1 BUILDSTATS_DIR=out BUILDSTATS_JFR=1 BUILDSTATS_STATISTICS=1 BUILDSTATS_BUILD_OUTPUT=1 BUILDSTATS_THRESHOLD=50 \
        "$CXX" -O2 -c zanzibar_main.cpp -fplugin="$(buildstats path)"
    assert_equal 3 "$(find out -type f ! -name .gitignore | wc -l)" "files written"
    assert_equal "" "$(find . -name '*.buildstats.json')" "records"
    assert_anonymous out
    for name in analysis_results.methods.reachable image_details.code_area.compilation_units image_details.total_bytes; do
        assert_equal "$(metric "$name" named.json)" "$(metric "$name" out/*.jfr)" "$name"
    done
}

test_the_setting_also_holds_for_what_run_publishes() {
    use_fixture secret
    BUILDSTATS_REDACT=1 record --jfr -- make -s CC="$CC" libzanzibar.so
    digests_of "$(opened buildstats-out/records/zanzibar_twin*.json)" >digests
    rm -r buildstats-out/records
    mv console buildstats-out
    assert_anonymous buildstats-out
}

run_tests "$@"
