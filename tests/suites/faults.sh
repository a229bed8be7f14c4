#!/bin/bash
# Whatever goes wrong around us, the build's result stands, and so does the last good report.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

use_built_fixture() {
    use_fixture small
    record -- make -s
    sha256sum ./*.o program >sums
    cp buildstats-out/build.buildstats.json previous.json
}

assert_built_as_before() {
    sha256sum --quiet --check sums
}

assert_next_run_works() {
    record -- make -sB
    assert_built_as_before
    assert_equal "main.c used.c" "$(units_of program)"
}

# in_own_mounts SCRIPT
in_own_mounts() {
    unshare --map-root-user --mount true 2>/dev/null || skip "mount namespaces are not allowed here"
    assert_status 0 unshare --map-root-user --mount bash -ec "$1"
}

test_a_full_disk() {
    use_built_fixture
    mkdir small
    for size in 4k 8k 16k 24k 32k; do
        in_own_mounts "mount -t tmpfs -o size=$size none small
            buildstats run --out small -- make -sB
            find small -name '*.json' -exec jq empty {} + && ! find small -name '*.tmp' | grep ."
        assert_built_as_before
        assert_contains stderr "No space left"
    done
}

test_a_read_only_directory() {
    use_built_fixture
    in_own_mounts "mount --bind -o ro buildstats-out buildstats-out && buildstats run -- make -sB"
    assert_equal 1 "$(wc -l <stderr)"
    assert_built_as_before
    cmp previous.json buildstats-out/build.buildstats.json
}

test_a_limit_on_file_size_that_only_our_files_pass() {
    use_fixture small
    # A timeline makes the record larger than the object.
    # shellcheck disable=SC2046 # several flags
    (ulimit -f 2 && BUILDSTATS_THRESHOLD=0 BUILDSTATS_RUN_TIMELINE=1 assert_status 0 "$CC" -O2 -pipe $(buildstats flags) -c used.c)
    assert_contains stderr "File too large"
    [[ -s used.o && ! -e used.o.buildstats.json ]]
}

test_a_limit_on_file_size_that_a_linkers_map_would_pass() {
    need mold
    for i in {1..2000}; do printf '.section .text.f%s,"ax"\n.globl f%s\nf%s: nop\n' "$i" "$i" "$i"; done | as -o many.o
    (ulimit -f 64 && buildstats run --records-only -- mold -s many.o -e f1 -o program)
}

test_the_directory_vanishes() {
    use_built_fixture
    assert_status 0 buildstats run -- sh -c 'make -sB main.o && rm -r buildstats-out && make -sB libsmall.a && make -s'
    assert_built_as_before
    assert_next_run_works
}

# each_allocation_failing STEP COMMAND...; calls check_attempt after each try
each_allocation_failing() {
    local at=1
    while :; do
        rm -f failed
        status=0
        FAIL_AT=$at FAILED_MARK=$PWD/failed LD_PRELOAD=$BUILD_DIR/tests/failing_allocator.so "${@:2}" >stdout 2>stderr || status=$?
        [[ -e failed ]] || break
        check_attempt || fail "when allocation $at failed, '${*:2}' gave status $status and: $(head -c 500 stderr)"
        at=$((at + $1))
    done
    ((at > 20)) || fail "only $at allocations were tried"
}

test_each_allocation_failing_in_a_compiler() {
    use_fixture sites
    check_attempt() {
        ((status == 0)) && cmp plain.o calls.o && (($(wc -l <stderr) <= 1)) && { [[ ! -e calls.o.buildstats.json ]] || [[ $(buildstats export csv --table sites calls.o.buildstats.json) == *virtual_call* ]]; } &&
            rm -f calls.o calls.o.buildstats.json
    }
    need clang++-22
    for compiler in "$CXX" clang++-22; do
        rm -f calls.o.buildstats.json
        "$compiler" -O2 -c calls.cpp -o plain.o
        each_allocation_failing 1 "$compiler" -O2 -fplugin="$(buildstats path)" -c calls.cpp
    done
}

test_each_allocation_failing_in_a_link() {
    use_built_fixture
    check_attempt() { ((status == 0)) && assert_built_as_before && jq empty buildstats-out/records/*.json; }
    SPARE_THE_COMMAND=1 each_allocation_failing 1 buildstats run --records-only -- "$CC" -O2 main.o libsmall.a -o program
}

test_each_allocation_failing_in_the_command() {
    use_built_fixture
    buildstats export build-output buildstats-out >expected
    check_attempt() { { ((status == 2)) && [[ -s stderr ]]; } || { ((status == 0)) && cmp expected stdout; }; }
    each_allocation_failing 1 buildstats export build-output buildstats-out
}

test_a_run_that_is_killed_at_any_point() {
    use_built_fixture
    for signal in KILL INT; do
        for delay in 0.005 0.02 0.04 0.06 0.08 0.1 0.13 0.16 0.2; do
            # timeout signals the whole process group, as a terminal does.
            (timeout --signal="$signal" "$delay" buildstats run -- make -sB || true) >log 2>&1
            buildstats report buildstats-out/build.buildstats.json >/dev/null
            buildstats report buildstats-out >/dev/null
        done
    done
    assert_next_run_works
    cp buildstats-out/build.buildstats.json previous.json
    assert_status 143 buildstats run -- sh -c 'kill -TERM $$' 2>/dev/null
    cmp previous.json buildstats-out/build.buildstats.json
}

test_a_compiler_that_crashes() {
    need clang-22
    echo '#pragma clang __debug crash' >crash.c
    ! clang-22 -fno-crash-diagnostics -c crash.c 2>/dev/null || fail "the fixture does not crash Clang"
    assert_status 1 buildstats run -- sh -c 'clang-22 -fno-crash-diagnostics -c crash.c || exit 1'
    assert_json buildstats-out/build.buildstats.json '.units == [] and .exit_status == 1'
}

test_a_link_that_fails() {
    use_built_fixture
    cp buildstats-out/program-build-output-stats.json before.json
    ! "$CC" main.o -o other 2>expected || fail "the link did not fail"
    assert_status 1 buildstats run -- "$CC" main.o -o other
    cmp expected <(head -n "$(wc -l <expected)" stderr)
    assert_equal program "$(table images | jq -r '.[].name')"
    cmp before.json buildstats-out/program-build-output-stats.json
    assert_next_run_works
}

test_two_runs_into_one_directory_with_64_jobs() {
    for i in {1..64}; do echo "int f$i(void) { return $i; }" >"f$i.c"; done
    buildstats run -- make -s -j32 f{1..32}.o 2>first &
    buildstats run -- make -s -j32 f{33..64}.o 2>second
    wait $!
    assert_lacks first warning
    assert_lacks second warning
    record -- "$CC" -shared ./*.o -o lib.so
    assert_equal "64 0" "$(metric coverage.recorded_objects) $(metric coverage.unrecorded_objects)"
    assert_equal "" "$(find buildstats-out -name '.draft*' -o -name '*.tmp')"
}

test_paths_with_spaces_newlines_and_invalid_utf8() {
    need clang-22
    local odd=$'a b\n\xFF\'"$%s'
    for compiler in "$CC" clang-22; do
        mkdir "$odd$(basename "$compiler")" && cd "$odd$(basename "$compiler")"
        cp "$FIXTURES/small/main.c" "$odd.c"
        cp "$FIXTURES/small/used.c" .
        record --out "$odd out" -- sh -c '"$1" -c "$2.c" used.c && ar rc "$2.a" used.o && "$1" "$2.o" "$2.a" -o "$2"' - "$compiler" "$odd" >stdout
        [[ ! -s stdout ]]
        iconv -f UTF-8 "$odd out/build.buildstats.json" >/dev/null
        buildstats report "$odd out" --image "$odd" >/dev/null
        jq empty "$odd out/$odd-build-output-stats.json"
        assert_equal "2 0" "$(metric coverage.recorded_objects "$odd out") $(metric coverage.unrecorded_objects "$odd out")"
    done
}

test_no_secret_reaches_any_output_and_no_temporary_file_stays() {
    need clang-22
    use_fixture small
    mkdir tmp
    export TMPDIR=$PWD/tmp API_TOKEN=hunter2-environment
    for compiler in "$CC" clang-22; do
        record --jfr -- make -sB CC="$compiler" CFLAGS="-O2 -DKEY=hunter2-macro -D hunter2_name -frandom-seed=hunter2-seed -ffile-prefix-map=/hunter2=. \
            $(buildstats flags --embed) -fplugin-arg-buildstats-build-output -fplugin-arg-buildstats-statistics"
        for format in json html markdown; do buildstats report buildstats-out --format "$format" -o "report.$format"; done
        buildstats export chrome-trace buildstats-out -o trace.json
        for file in ./*.buildstats.json buildstats-out/{build.jfr,records/*.json}; do opened "$file" >/dev/null; done
        ! grep -rl hunter2 . || fail "a secret got out"
    done
    assert_equal "" "$(ls -A tmp)"
}

test_temporary_directories_are_private() {
    use_fixture small
    mkdir tmp tools
    printf '#!/bin/sh\nfind "$TMPDIR" -name "buildstats-*" -printf "%%m\\n" >>modes\nexec /usr/bin/as "$@"\n' >tools/as
    chmod +x tools/as
    (umask 0 && TMPDIR=$PWD/tmp "$CC" -Btools/ -fplugin="$(buildstats path)" -fplugin-arg-buildstats-build-output -c used.c)
    assert_equal 700 "$(<modes)"
}

test_input_past_the_limits_is_refused_in_little_memory() {
    truncate -s 3G huge.json
    printf '{"format":"buildstats","version":1,"names":[],"images":[],"units":[{"passes":{"rows":2000000000,"us":1}}]}' >claims.json
    # Zstandard frames: the first claims 3 GiB, and the second holds a table that claims 2^28 rows.
    packed() { printf '{"format":"buildstats","version":2,"names":[],"images":[],"units":[{"packed_tables":"%s"}]}' "$1"; }
    packed oU7L9DKAAAAwJAAA4BAA >bomb.json
    packed oU7L9DqDAAAAxBAAAAXYzNXZzBAgACIgBAAA >rows.json
    for pair in "huge.json:limit of 2048 MiB" "bomb.json:limit of 256 MiB" "rows.json:limit of 256 MiB" "claims.json:lacks its rows"; do
        (ulimit -v 200000 -t 5 && assert_status 2 buildstats report "${pair%%:*}")
        assert_contains stderr "${pair#*:}"
    done
}

test_random_programs_compile_to_the_same_bytes() {
    need csmith clang-22
    for seed in 1 2 3 4 5 6; do
        csmith --seed "$seed" --max-funcs 4 --output "random$seed.c"
    done
    for compiler in "$CC -O2 -g" "clang-22 -O2" "clang-22 -O2 -fsanitize=undefined -fsanitize-trap=all"; do
        assert_same_build "*.o" sh -c "$compiler -w -I/usr/include/csmith -c random*.c"
    done
}

run_tests "$@"
