# shellcheck shell=bash
# Sourced by every suite. A suite defines functions named test_*, then calls run_tests. Each runs in
# an empty directory of its own, and stops at the first command that fails. To run a few:
#     CC=clang-22 tests/suites/NAME.sh test_one test_two
set -uo pipefail

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
FIXTURES=$SOURCE_DIR/tests/fixtures
CC=${CC:-gcc}
if "$CC" --version | grep -q clang; then
    FAMILY=clang
    CXX=$(dirname "$(command -v "$CC")")/$(basename "$CC" | sed 's/clang/clang++/')
else
    FAMILY=gcc
    CXX=$(dirname "$(command -v "$CC")")/$(basename "$CC" | sed 's/gcc/g++/; s/^cc$/c++/')
fi
MAJOR=$("$CC" -dumpversion | cut -d. -f1)
PATH=$BUILD_DIR/bin:$PATH
export SOURCE_DIR FIXTURES CC CXX FAMILY MAJOR PATH LC_ALL=C.UTF-8
unset "${!BUILDSTATS_@}" CFLAGS CXXFLAGS MAKEFLAGS

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# A skip shows in CTest's summary. CI has every tool, so there it is a failure.
skip() {
    [[ -z ${CI:-} ]] || fail "$*"
    echo "SKIPPED: $*" >&2
    exit 77
}

need() {
    local tool
    for tool; do command -v "$tool" >/dev/null || skip "$tool is not installed"; done
}

# The first of the cores that this process may use.
get_first_core() {
    taskset --cpu-list --pid $$ | grep -oP ': \K[0-9]+'
}

# assert_equal EXPECTED ACTUAL [WHAT]
assert_equal() {
    [[ $1 == "$2" ]] || fail "${3:-value}: expected '$1', got '$2'"
}

# assert_contains FILE TEXT, and its opposite
assert_contains() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 2000 "$1")"
}

assert_lacks() {
    [[ -f $1 ]] || fail "$1 is not there"
    ! grep -qF -- "$2" "$1" || fail "$1 holds '$2'"
}

# assert_json FILE JQ_CONDITION [JQ_OPTION...]
assert_json() {
    jq -e "${@:3}" "$2" "$1" >/dev/null || fail "in $1, this does not hold: $2 (${*:3})"
}

# assert_status STATUS COMMAND...; leaves the command's output in ./stdout and ./stderr
assert_status() {
    local status=0
    "${@:2}" >stdout 2>stderr || status=$?
    [[ $status == "$1" ]] || fail "'${*:2}' exited with $status, not $1: $(head -c 2000 stderr)"
}

# assert_valid SCHEMA FILE; a bare SCHEMA is one of ours in schema/
assert_valid() {
    local schema=$1
    [[ $schema == */* ]] || schema=$SOURCE_DIR/schema/$1.schema.json
    need /usr/bin/jsonschema
    /usr/bin/jsonschema -i "$2" "$schema" 2>schema-errors || fail "$2 does not fit $schema: $(head -c 1000 schema-errors)"
}

# opened RECORD; prints the name of a copy whose tables are not packed
opened() {
    buildstats report --format json "$1" -o "$1.opened" && echo "$1.opened"
}

# record [RUN_OPTION...] -- COMMAND...; must succeed without a warning, and leaves the report in ./console
record() {
    buildstats run "$@" 2>console || fail "the build failed: $(head -c 2000 console)"
    assert_lacks console 'buildstats: warning'
}

# table TABLE [EXPORT_ARGUMENT...]; one of our CSV tables as a JSON array of rows
table() {
    local name=$1
    shift
    (($#)) || set -- buildstats-out
    buildstats export csv --table "$name" "$@" | mlr --icsv --ojson cat
}

run_tests() {
    local tests=("$@") test directory status worst=0
    ((${#tests[@]})) || mapfile -t tests < <(compgen -A function test_)
    for test in "${tests[@]}"; do
        directory=$(mktemp -d)
        (
            set -eE
            trap 'echo "FAILED: line $LINENO: $BASH_COMMAND" >&2' ERR
            cd "$directory"
            # So that the user's own adapters play no part.
            export XDG_DATA_HOME=$directory/.data
            "$test"
        )
        status=$?
        case $status in
        0) echo "ok $test" ;;
        77) ((worst)) || worst=77 ;;
        *) echo "not ok $test" && worst=1 ;;
        esac
        if [[ -n ${KEEP:-} ]]; then echo "kept $directory"; else rm -rf "$directory"; fi
    done
    exit "$worst"
}

use_fixture() {
    cp -r "$FIXTURES/$1/." .
}

use_example() {
    cp -r "$SOURCE_DIR/examples/shapes/." .
    make -s clean
}

# The sources of an image's units, sorted, on one line.
units_of() {
    table units "${2:-buildstats-out}" --image "$1" | jq -r '[.[].name | select(startswith("[") | not)] | sort | join(" ")'
}

# metric NAME [EXPORT_ARGUMENT...]; prints "null" for one that is unavailable
metric() {
    local name=$1
    shift
    (($#)) || set -- buildstats-out
    buildstats export metrics "$@" | jq --arg name "$name" '.[$name]'
}

# assert_same_build "FILE_GLOBS" COMMAND...; builds plainly, deletes those files, and builds under `run`
assert_same_build() {
    local globs=$1
    shift
    "$@" >plain.stdout
    # shellcheck disable=SC2086 # the globs must expand
    sha256sum $globs >sums
    # shellcheck disable=SC2086
    rm $globs
    record -- "$@" >recorded.stdout
    sha256sum --quiet --check sums || fail "the output of '$*' changed"
    cmp plain.stdout recorded.stdout || fail "'$*' printed something else"
}

# assert_valid_build_output VERSION FILE; against our schema, and GraalVM's own where it is at hand
assert_valid_build_output() {
    local graalvms=$SOURCE_DIR/../shared/graalvm/schemas/build-output-schema-v$1.json
    assert_valid build-output "$2"
    [[ ! -f $graalvms ]] || assert_valid "$graalvms" "$2"
}

# counters_of INPUT; the metrics that every build of the same sources must repeat
counters_of() {
    buildstats export metrics "$1" | jq 'with_entries(select(.key | test("^(analysis_results|image_details|virtual_calls|total_.*_(tier|graphs|invokes|canonicalization))")))'
}
