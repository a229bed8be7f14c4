#!/bin/bash
# The files that are generated from the tables in the code are current. If not, build the target `reference`.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_report_schema_is_current() {
    "$BUILD_DIR/tools/generate_reference" report-schema | diff "$SOURCE_DIR/schema/report.schema.json" -
}

test_metric_reference_is_current() {
    "$BUILD_DIR/tools/generate_reference" metrics | diff "$SOURCE_DIR/docs/metrics.md" -
}

test_command_references_are_current() {
    "$BUILD_DIR/tools/generate_manual" markdown | diff "$SOURCE_DIR/docs/commands.md" -
    "$BUILD_DIR/tools/generate_manual" man | diff "$SOURCE_DIR/docs/buildstats.1" -
    "$BUILD_DIR/tools/generate_manual" completion | diff "$SOURCE_DIR/cli/completion.bash" -
}

run_tests "$@"
