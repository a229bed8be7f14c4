# shellcheck shell=bash
# Sourced by the suites that read recordings.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# read_events FILE; leaves the JDK's view of a recording in ./events
read_events() {
    need java
    java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "$SOURCE_DIR/tests/jfr/Events.java" "$1" >events
}

# assert_events JQ_CONDITION [JQ_OPTION...]; with the helpers of model.jq, and the run's report as $report
assert_events() {
    assert_json events "include \"model\"; \$reports[0] as \$report | $1" -L "$SOURCE_DIR/tests/jfr" \
        --slurpfile reports buildstats-out/build.buildstats.json "${@:2}"
}

# assert_same_report INPUT INPUT; every stored value and every table, the spans aside
assert_same_report() {
    local side
    for side in 1 2; do
        buildstats report --format json --top 0 "${!side}" | jq -L "$SOURCE_DIR/tests/jfr" \
            'include "model"; {analysis, spans: spans, machine, process, exit_status}' >"report-$side"
    done
    cmp report-1 report-2 || fail "$1 and $2 give different reports"
}
