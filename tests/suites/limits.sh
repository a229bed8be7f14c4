#!/bin/bash
# The rules of check, and the files that hold them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/fixtures/gate/builds.sh
. "$FIXTURES/gate/builds.sh"

# limit STATUS RULE; the image grew from 12,000,000 to 12,300,000 bytes
limit() {
    assert_status "$1" buildstats check new.json --baseline old.json --limit "$2"
}

write_builds() {
    graalvm_file old.json
    graalvm_file new.json '.image_details.total_bytes += 300000'
}

test_bounds() {
    write_builds
    limit 0 'image_details.total_bytes<=12300000'
    limit 1 'image_details.total_bytes<=12299999'
    assert_contains stdout 12299999
    limit 0 'image_details.total_bytes<=+2.5%'
    limit 1 'image_details.total_bytes<=+2%'
    limit 0 'image_details.total_bytes<=+2%|293KiB'
    limit 1 'image_details.total_bytes<=+2%|293kB'
    limit 1 'image_details.total_bytes<=-1'
    limit 0 'image_details.total_bytes>=-5'
    limit 1 'image_details.total_bytes>=12MiB'
    limit 0 'Image_Details.Total_Bytes ≤ 12 mib'
    limit 1 'hel*/image_details.*<=+0'
    limit 0 'analysis_results.classes.total<=+0'
    limit 1 'resource_usage.garbage_collection.total_secs<=499ms'
}

test_the_median_of_the_baselines_counts() {
    write_builds
    graalvm_file huge.json '.image_details.total_bytes *= 9'
    assert_status 1 buildstats check new.json --baseline old.json --baseline old.json --baseline huge.json
    assert_status 0 buildstats check new.json --baseline huge.json --baseline new.json --baseline old.json
}

test_rules_that_cannot_apply_are_errors() {
    write_builds
    local rule message
    while IFS=';' read -r rule message; do
        limit 2 "$rule"
        assert_contains stderr "$message"
    done <<'END'
image_details.totl_bytes<=1;did you mean image_details.total_bytes?
code_area.bytes<=1;did you mean image_details.code_area.bytes?
analysis_results.fields.jni<=1;unavailable
resource_usage.*<=+1%;globs skip times
other/image_details.total_bytes<=1;no image
image_details.total_bytes<=2%;needs a sign
image_details.total_bytes<=1,500;without grouping
image_details.total_bytes<=1s;does not fit
image_details.total_bytes<=nan;must be a number
image_details.total_bytes<=1|;must be a number
image_details.total_bytes<1;<= or >=
END
    assert_status 2 buildstats check new.json --limit 'image_details.total_bytes<=+2%'
    assert_contains stderr 'needs --baseline'
}

test_limits_files_as_people_save_them() {
    write_builds
    printf '# Sizes\n\nimage_details.code_area.bytes <= +1%%  # code\n image_details.total_bytes<=+2%%' >clean
    assert_status 1 buildstats check new.json --baseline old.json --limits clean -o expected
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' clean; } >windows
    tr '\n' '\r' <clean >mac
    iconv -t UTF-16 clean >wide
    local file
    for file in windows mac wide; do
        assert_status 1 buildstats check new.json --baseline old.json --limits "$file"
        cmp expected stdout
    done
    printf '\r\nnonsense\r\n' >broken
    assert_status 2 buildstats check new.json --limits broken
    assert_contains stderr 'broken: line 2'
    echo '# nothing' >empty
    assert_status 2 buildstats check new.json --baseline old.json --limits empty
}

test_quarkus_tolerances_are_two_sided() {
    write_builds
    local expected status
    for expected in 12000000:0 12600000:0 11900000:1 12700000:1; do
        status=${expected#*:}
        printf 'image_details.total_bytes=%s\nimage_details.total_bytes.tolerance = 3\n' "${expected%:*}" >metrics.properties
        assert_status "$status" buildstats check new.json --limits metrics.properties
    done
    sed -i 2d metrics.properties
    assert_status 2 buildstats check new.json --limits metrics.properties
    assert_contains stderr image_details.total_bytes.tolerance
}

test_lower_coverage_passes_no_upper_limit() {
    build old
    build_in_part new
    assert_status 1 buildstats check new --baseline old
    assert_contains stdout measure.o
    assert_status 1 buildstats check new --baseline old --limit 'analysis_results.methods.total<=+0' --format json
    assert_json stdout '.limits[0] | .result == "unproven" and .value < .bound'
    assert_status 0 buildstats check new --baseline new
    assert_status 2 buildstats check new/app --baseline old --limit 'analysis_results.*<=+0'
}

test_a_failed_build_is_refused() {
    build old
    (cd old && assert_status 3 buildstats run --out failed -- sh -c "$CXX -c main.cc; exit 3")
    assert_status 2 buildstats check old/failed --baseline old/buildstats-out
    assert_contains stderr 'failed with exit status 3'
}

run_tests "$@"
