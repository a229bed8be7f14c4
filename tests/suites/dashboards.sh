#!/bin/bash
# GraalVM's files as input, the exports for dashboards, and upload.
# shellcheck disable=SC2016 # jq and make have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/fixtures/gate/builds.sh
. "$FIXTURES/gate/builds.sh"

test_graalvm_files_join_and_round_trip() {
    graalvm_file hello-build-output-stats.json
    echo '{"total_devirtualized_invokes": 9, "(compile)_time": 4, "compile_time": 6}' >hello-timing-stats.json
    buildstats export metrics hello-timing-stats.json hello-build-output-stats.json -o metrics
    assert_json metrics '.total_devirtualized_invokes == 9 and .["analysis_results.types.total"] == 4000
        and .["image_details.other_bytes"] == 1000000 and (has("analysis_results.fields.jni") | not)'
    buildstats export build-output --schema 0.9.0 hello-timing-stats.json -o again
    assert_json again '. == $original[0]' --slurpfile original hello-build-output-stats.json
    head -c 300 hello-build-output-stats.json >cut.json
    assert_status 2 buildstats report cut.json
    assert_contains stderr 'cut.json: at offset 300: it is not valid JSON'
}

test_every_schema_version_reads_back() {
    build .
    local version
    for version in 0 1 2 3 4; do
        buildstats export build-output buildstats-out --schema "0.9.$version" -o stats.json
        assert_status 0 buildstats check stats.json --baseline buildstats-out \
            --limit "image_details.total_bytes>=$(stat -c %s app)" --limit 'analysis_results.types.total<=+0'
    done
}

test_exports_carry_the_size_of_the_file() {
    build .
    local format size
    size=$(stat -c %s app)
    for format in artifacts github-benchmark bencher otlp; do
        buildstats export "$format" buildstats-out -o "$format"
        assert_valid "$format" "$format"
    done
    assert_json artifacts '. == {executables: ["app"]}'
    assert_json github-benchmark 'all(.unit != "seconds" and .unit != "milliseconds" and (.name | test("devirtualized|rss") | not))'
    assert_json bencher '[.[] | keys[]] | all(length <= 50 and (test("secs|_time|rss") | not))'
    assert_json github-benchmark ".[] | select(.name == \"app/image_details.total_bytes\") | .value == $size"
    assert_json bencher ".app[\"image_details.total_bytes\"].value == $size"
    assert_json otlp '.. | objects | select(.name == "buildstats.image_details.total_bytes")
        | .unit == "By" and .gauge.dataPoints[0].asInt == $size' --arg size "$size"
}

test_promtool_accepts_the_metrics() {
    need promtool
    build . -DASSERTION
    graalvm_file odd.json '.general_info.name = "a\"b\\c\nd"'
    echo '{"total_time": 1500, "(compile)_time": 4, "compile_time": 6}' >odd-timing.json
    buildstats export prometheus buildstats-out odd.json -o metrics.prom
    promtool check metrics <metrics.prom
    assert_contains metrics.prom "buildstats_image_details_total_bytes{image=\"app\"} $(stat -c %s app)"
    assert_contains metrics.prom 'buildstats_total_time_seconds{image="a\"b\\c\nd"} 1.5'
}

# serve [FAULT...]; sets URL
serve() {
    need node
    [[ -z ${SERVER:-} ]] || kill "$SERVER"
    rm -f port
    node "$FIXTURES/dashboards/server.mjs" "$@" &
    SERVER=$!
    trap 'kill $SERVER' EXIT
    until [[ -f port ]]; do
        kill -0 "$SERVER" || fail "the server did not start"
        sleep 0.05
    done
    URL=http://127.0.0.1:$(<port)
    export BUILDSTATS_TOKEN=s3cr3t-t0ken
}

assert_requests() {
    assert_json requests.jsonl "$1" --slurp "${@:2}"
}

test_the_collector_gets_both_files() {
    build .
    serve
    BUILDSTATS_TOKEN=$'s3cr3t-t0ken\r\n' assert_status 0 buildstats upload buildstats-out --to collector \
        --url "$URL/?runnerid=5" --tag 'a&b=c d+é' --strict
    assert_requests 'map([.method, .path]) == [["POST", "/api/v1/image-stats/import"], ["PUT", "/api/v1/image-stats/41"]]
        and .[0].query == {runnerid: "5", t: "a&b=c d+é"} and all(.headers.token == "s3cr3t-t0ken")
        and map(.body) == ($output | del(.. | select(. == -1))) + $timing' \
        --slurpfile output buildstats-out/app-build-output-stats.json --slurpfile timing buildstats-out/app-timing-stats.json
    graalvm_file old.json
    assert_status 0 buildstats upload old.json --to collector --url "$URL/api/v1/image-stats/import" --strict
    assert_requests 'length == 3 and .[2].body == ($original[0] | del(.. | select(. == -1)))' --slurpfile original old.json
}

test_lower_bounds_reach_no_dashboard() {
    build_in_part .
    assert_status 0 buildstats export bencher buildstats-out
    assert_json stdout '.app | .["coverage.unrecorded_objects"].value == 1 and (has("analysis_results.methods.total") | not)'
    serve
    assert_status 0 buildstats upload buildstats-out --to collector --url "$URL" --strict
    assert_contains stderr 'app is not sent'
    [[ ! -s requests.jsonl ]] || fail 'the collector got a request'
}

test_a_build_is_never_stored_twice() {
    graalvm_file a.json
    echo '{"total_time": 1500}' >a-timing.json
    serve drop 504 hang 429 ok 503
    local fault
    for fault in drop 504 hang; do
        assert_status 2 buildstats upload a.json --to collector --url "$URL" --strict --timeout 2
        assert_contains stderr 'was not sent again' || fail "after $fault"
    done
    assert_requests 'length == 3'
    assert_status 0 buildstats upload a.json --to collector --url "$URL" --strict
    assert_requests '.[3:] | map(.method) == ["POST", "POST", "PUT", "PUT"]'
}

test_only_strict_fails_the_job() {
    graalvm_file a.json
    serve 500 500
    assert_status 0 buildstats upload a.json --to collector --url "$URL"
    assert_contains stderr 'warning: 127.0.0.1'
    assert_status 2 buildstats upload a.json --to otlp --url "$URL" --strict
}

test_the_token_stays_secret() {
    graalvm_file a.json
    serve echo redirect
    assert_status 2 buildstats upload a.json --to collector --url "$URL" --strict
    assert_lacks stderr s3cr3t
    assert_status 2 buildstats upload a.json --to collector --url "$URL" --strict
    assert_contains stderr 'redirect is not followed'
    BUILDSTATS_TOKEN=$'a\r\nInjected: 1' assert_status 2 buildstats upload a.json --to collector --url "$URL"
    # The same server, under a spelling that is not known to be local.
    assert_status 2 buildstats upload a.json --to collector --url "http://[::ffff:127.0.0.1]:$(<port)"
    assert_contains stderr unencrypted
    assert_requests 'length == 2'
}

test_otlp_repeats_the_same_points() {
    graalvm_file a.json
    serve 503 ok partial page
    assert_status 0 buildstats upload a.json --to otlp --url "$URL" --tag main --strict
    assert_requests 'length == 2 and .[0] == .[1] and .[0].path == "/v1/metrics"
        and .[0].headers.authorization == "Bearer s3cr3t-t0ken"'
    jq -s '.[0].body' requests.jsonl >body.json
    assert_valid otlp body.json
    assert_json body.json '[.. | .dataPoints? // empty | .[] | any(.attributes[]; .key == "buildstats.tag")] | all'
    assert_status 2 buildstats upload a.json --to otlp --url "$URL/v1/metrics" --strict
    assert_contains stderr 'rejected 7 points: too old'
    assert_status 2 buildstats upload a.json --to otlp --url "$URL" --strict
    assert_contains stderr 'cannot be read'
}

# libcurl refuses both before it connects anywhere.
test_a_proxys_password_stays_secret() {
    graalvm_file a.json
    for proxy in 'http://me:s3cr/et@127.0.0.1:1' 'htp://me:s3cret@127.0.0.1:1'; do
        no_proxy='' NO_PROXY='' https_proxy=$proxy assert_status 2 buildstats upload a.json --to otlp --url 'https://[::ffff:127.0.0.1]:1' --strict
        assert_lacks stderr s3cr
    done
}

test_the_command_does_not_link_libcurl() {
    ldd "$(command -v buildstats)" >libraries
    assert_lacks libraries curl
}

run_tests "$@"
