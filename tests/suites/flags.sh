#!/bin/bash
# A diff tells the flags that the user gave from those that a driver adds.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# record_compile OUTPUT_DIRECTORY COMPILER FLAG...
record_compile() {
    need "$2"
    echo 'int main(void) { return 0; }' >app.c
    record --out "$1" -- "${@:2}" -c app.c
}

# write_old_report INPUT OUTPUT_FILE; as an earlier version would have, without the command line
write_old_report() {
    buildstats report "$1" --format json | jq 'del(.units[].toolchain | .given_flags, .driver_flags)' >"$2"
}

test_another_version_changes_only_defaults() {
    record_compile gcc-old gcc-12 -O2
    record_compile gcc-new gcc -O2
    record_compile clang-old clang-19 -O2
    record_compile clang-new clang-22 -O2
    for family in gcc clang; do
        buildstats diff "$family-old" "$family-new" >"$family.txt"
        assert_lacks "$family.txt" 'The flags'
        write_old_report "$family-old" old.json
        buildstats diff old.json "$family-new" >old.txt
        assert_contains old.txt 'The compiler changed'
        assert_lacks old.txt 'The flags'
        assert_lacks old.txt 'by default'
    done
    gcc-12 '-###' -O2 -c app.c 2>gcc-commands
    assert_contains gcc-commands -fasynchronous-unwind-tables
    assert_contains gcc.txt 'The driver no longer passes -fasynchronous-unwind-tables by default.'
    clang-22 '-###' -O2 -c app.c 2>clang-commands
    assert_contains clang-commands -fdwarf2-cfi-asm
    assert_contains clang.txt 'The driver now passes -fdwarf2-cfi-asm by default.'
}

test_a_given_flag_is_named_as_it_was_spelled() {
    record_compile old gcc-12 -O2
    for compiler in gcc clang-22 "clang-22 -fno-integrated-cc1"; do
        # shellcheck disable=SC2086 # a compiler and its flag
        record_compile new $compiler -O2 -fno-omit-frame-pointer
        buildstats diff old new >diff.txt
        grep -qE 'The flags gained (-fno-integrated-cc1 )?-fno-omit-frame-pointer\.' diff.txt || fail "$(cat diff.txt)"
    done
}

test_an_unknown_command_line_gives_no_false_change() {
    for compiler in gcc clang-22; do
        record_compile direct "$compiler" -O2 -fno-omit-frame-pointer
        echo '-O2 -fno-omit-frame-pointer' >arguments
        record_compile indirect "$compiler" @arguments
        write_old_report direct old.json
        record_compile changed "$compiler" -O2 -fno-omit-frame-pointer -fno-inline
        for baseline in indirect old.json; do
            buildstats diff "$baseline" direct >same.txt
            assert_lacks same.txt 'The flags'
            buildstats diff "$baseline" changed >changed.txt
            assert_contains changed.txt 'The flags gained -fno-inline.'
        done
    done
}

test_redaction_keeps_given_and_default_flags_apart() {
    record_compile old gcc-12 -std=c11 -fvisibility=hidden -O2
    buildstats report old --format json --redact -o redacted.json
    buildstats report redacted.json --format json >opened.json
    assert_json opened.json '.units[0].toolchain | (.flags | split(" "))[:.given_flags] == ["-O2"]'
    record_compile new clang-22 -O2 -march=x86-64-v2
    buildstats report new --format json >full.json
    assert_json full.json '.units[0].toolchain.driver_flags == "-march=x86-64-v2"'
    buildstats report new --format json --redact >redacted.json
    assert_lacks redacted.json -march=
}

run_tests "$@"
