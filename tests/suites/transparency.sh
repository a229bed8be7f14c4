#!/bin/bash
# A recorded build behaves as a plain one, on any host and with any command line.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

use_small_objects() {
    use_fixture small
    record -- make -s main.o libsmall.a
}

# get_link_source; how the inputs of the only image were found
get_link_source() {
    jq -r '.images[0].tie' buildstats-out/build.buildstats.json
}

test_random_command_lines_give_the_same_results() {
    need node gcc-12 clang-19 clang-22 ld.lld-19 ld.lld-22 mold x86_64-w64-mingw32-ld
    node "$SOURCE_DIR/tests/differential/compare.mjs" 1 120 >tallies || fail "$(<tallies)"
    for source in linker resolution unrecorded; do assert_contains tallies "recorded as: $source"; done
}

test_every_option_in_a_linkers_help_is_understood() {
    need node ld.lld-19 ld.lld-22 mold aarch64-linux-gnu-ld
    for pair in bfd:ld.bfd "bfd:$("$CC" -print-prog-name=ld)" bfd:aarch64-linux-gnu-ld gold:ld.gold lld:ld.lld-19 lld:ld.lld-22 mold:mold; do
        # The options of bfd's PE emulations are left out on purpose.
        "${pair#*:}" --help | sed '/^i386pep\?: *$/,$d' | grep -oE '^ {2,4}(-.(, | [A-Z]+, ))?--[A-Za-z][A-Za-z0-9_-]+' | sed 's/.*--//' | sort -u >names
        (($(wc -l <names) > 100)) || fail "too few options in the help of $pair"
        assert_equal "" "$(xargs "$BUILD_DIR/tests/list_unknown_options" "${pair%%:*}" <names)" "the unknown options of $pair"
    done
}

test_every_spelling_of_the_output_is_found() {
    need ld.lld-22 mold
    use_small_objects
    for case in "bfd:--outp=program" "bfd:-oprogram -orphan-handling=place" "bfd:-o program --entry -oops" "gold:-output program" \
        "lld:--output program -mllvm -outliner-benefit-threshold=2" "lld:-o other -oprogram -soname -oops" "mold:--output=program -rpath -oops"; do
        rm -f program
        # shellcheck disable=SC2086 # several options
        record -- "$CC" -B/usr/lib/llvm-22/bin "-fuse-ld=${case%%:*}" main.o libsmall.a "-Wl,$(tr ' ' , <<<${case#*:})"
        assert_equal "main.c used.c" "$(units_of program)" "the units with $case"
    done
}

test_a_link_that_prints_keeps_its_order_of_stdout_and_stderr() {
    use_small_objects
    for options in -trace --tr,-y,used --print-memory-usage,-z,bogus -v,-z,bogus -Map=-; do
        "$CC" main.o libsmall.a -o program "-Wl,$options" >expected 2>&1 || true
        buildstats run --records-only -- "$CC" main.o libsmall.a -o program "-Wl,$options" >actual 2>&1 || true
        # With -v, the driver shows the name of a temporary file.
        cmp <(sed -E 's|/cc\w{6}||' expected) <(sed -E 's|/cc\w{6}||' actual)
    done
}

test_a_stored_command_line_is_the_users_own() {
    need gcc-12 mold ld.lld-22
    use_small_objects
    gcc-12 -fno-pie -c main.c used.c
    assert_same_build program gcc-12 -no-pie -fno-use-linker-plugin -fuse-ld=gold -Wl,--incremental-full,-z,norelro main.o used.o -o program
    MOLD_DEBUG=1 assert_same_build lib.a.out mold -r main.o used.o -o lib.a.out
    assert_same_build "part.o repro.tar" ld.lld-22 -r main.o used.o -o part.o --reproduce=repro.tar
    LLD_REPRODUCE=repro.tar assert_same_build "part.o repro.tar" ld.lld-22 -r main.o used.o -o part.o
}

test_an_unknown_option_leaves_the_command_line_alone() {
    use_small_objects
    BUILDSTATS_LOG=log assert_same_build program "$CC" main.o libsmall.a -o program -Wl,-sx
    assert_contains log "leaves the command line as it is: the option --sx is not understood"
    assert_equal "resolution main.c used.c" "$(get_link_source) $(units_of program)"
}

test_links_for_other_formats_are_listed_with_the_reason() {
    need clang-22 ld.lld-22 x86_64-w64-mingw32-ld
    echo 'int start(void) { return 0; }' >start.c
    for flags in "x86_64-w64-mingw32 -fuse-ld=lld" "x86_64-w64-mingw32 -fuse-ld=bfd" wasm32; do
        # shellcheck disable=SC2086 # several flags
        SOURCE_DATE_EPOCH=1 assert_same_build app.exe clang-22 --target=$flags -nostdlib -Wl,-e,start start.c -o app.exe
        table unrecorded_steps >steps.json
        assert_json steps.json 'length == 1 and .[0].name == "app.exe" and .[0].kind == "link" and (.[0].reason | test("not .*ELF"))'
        assert_contains console "Steps that were not recorded"
    done
    assert_valid report buildstats-out/build.buildstats.json
}

test_a_link_with_arguments_from_a_pipe_is_listed() {
    need ld.lld-22
    use_small_objects
    record -- bash -c 'ld.lld-22 -m elf_x86_64 -r -o part.o @<(echo main.o libsmall.a)'
    nm part.o | grep -q 'T used'
    table unrecorded_steps >steps.json
    assert_json steps.json '.[0].name == "part.o" and (.[0].reason | test("pipe"))'
}

test_mold_may_execute_itself_again() {
    need gcc-12 mold
    use_fixture small
    record -- gcc-12 -O2 -flto -c main.c used.c unused.c
    gcc-ar-12 rc libsmall.a used.o unused.o
    for fork in --fork --no-fork; do
        assert_same_build program gcc-12 -O2 -flto -fuse-ld=mold "-Wl,$fork" main.o libsmall.a -o program
        assert_equal "2 0" "$(metric coverage.recorded_objects) $(metric coverage.unrecorded_objects)" "with $fork"
        assert_json buildstats-out/build.buildstats.json '.images[0] as $image | [.units[] | select(.link == $image.link).process.cpu_us] | length > 0 and add < $image.process.cpu_us'
    done
}

test_mold_does_not_wait_for_an_inherited_child() {
    need mold
    use_small_objects
    timeout 20 buildstats run -- sh -c 'sleep 60 >/dev/null 2>&1 & echo $! >pid; exec mold -r main.o -o part.o' 2>console
    kill "$(<pid)"
}

test_gccs_memory_report_is_not_changed() {
    echo 'int get_one(void) { return 1; }' >one.c
    "$CC" -O2 -fpre-ipa-mem-report -c one.c 2>expected
    buildstats run --records-only -- "$CC" -O2 -fpre-ipa-mem-report -c one.c 2>actual
    assert_equal "$(grep /search expected)" "$(grep /search actual)"
    assert_contains actual 'that -fmem-report prints'
}

test_closed_standard_streams() {
    use_small_objects
    for redirection in '<&-' '>&-' '2>&-' '<&- >&- 2>&-'; do
        assert_same_build part.o sh -c "ld -r main.o libsmall.a -o part.o $redirection"
        assert_equal "main.c used.c" "$(units_of part.o)" "the units with $redirection"
    done
}

test_many_members_with_one_name_are_told_apart() {
    for i in {1..40}; do
        mkdir "$i" && echo "int get_$i(void) { return $i; }" >"$i/util.c"
    done
    record -- sh -c "for i in \$(seq 40); do $CC -c \$i/util.c -o \$i/util.o; done && ar qcs lib.a */util.o"
    record -- ld -m elf_x86_64 -s -e get_7 -u get_31 lib.a -o program
    assert_equal "31/util.c 7/util.c" "$(units_of program)"
    record -- ld -m elf_x86_64 -s -e get_7 --whole-archive lib.a -o program
    assert_equal "linker 40" "$(get_link_source) $(metric coverage.recorded_objects)"
}

copy_install() {
    mkdir -p copy/lib
    cp -r "$BUILD_DIR/bin" copy
    cp -r "$BUILD_DIR/lib/buildstats" copy/lib
}

test_an_adapter_with_another_abi_is_not_used() {
    need clang-22 ld.lld-22
    use_fixture small
    clang-22 -O2 -flto -c main.c used.c
    clang-22 -flto -fuse-ld=lld main.o used.o -o expected
    # As if LLVM had the other setting of ABI-breaking checks, or another C++ library.
    for edit in s/DisableABIBreakingChecks/DisableABIBreakingChickz/ s/__cxx11/__cxx99/g; do
        rm -rf copy log && copy_install
        sed -i "$edit" copy/lib/buildstats/{lld,clang}-22.so
        BUILDSTATS_LOG=log assert_status 0 copy/bin/buildstats run -- sh -c 'clang-22 -c unused.c && clang-22 -flto -fuse-ld=lld main.o used.o -o program'
        cmp expected program
        assert_contains log "adds no pass plugin, so LTO passes are not recorded: it does not load"
        assert_equal 1 "$(grep -c 'warning: the adapter for Clang 22 does not load' stderr)"
    done
    cp "$BUILD_DIR/lib/buildstats/clang-22.so" copy/lib/buildstats
    echo 'void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) { *major = 22; if (minor) *minor = 0; }' | "$CC" -shared -x c - -o snapshot.so
    LD_PRELOAD=$PWD/snapshot.so assert_status 0 copy/bin/buildstats run -- clang-22 -c unused.c
    assert_contains stderr "does not fit this build of it: it was compiled for LLVM 22.1"
}

test_a_program_on_the_oldest_glibc_runs_as_before() {
    local sysroot=$BUILD_DIR/tests/old-glibc/x86_64-conda-linux-gnu/sysroot
    [[ -d $sysroot ]] || skip "glibc 2.17 is not in $sysroot; ./bootstrap test installs it"
    use_fixture small
    cp "$FIXTURES/starting/clears_environment.c" .
    # Its children run on the system's glibc.
    "$CC" --sysroot="$sysroot" clears_environment.c -o starter "-Wl,--dynamic-linker=$sysroot/lib64/ld-linux-x86-64.so.2,-rpath,$sysroot/lib64"
    assert_equal 2.17 "$(./starter /bin/true)"
    LD_BIND_NOW=1 BUILDSTATS_LOG=log record -- ./starter "$(command -v gcc-12)" -c used.c >stdout
    assert_contains log "starter: classified as another program"
    assert_json buildstats-out/build.buildstats.json '[.units[].source] == ["used.c"]'
    assert_equal "" "$(readelf -V "$BUILD_DIR"/lib/buildstats/{hook,buildstats}.so | sed -n '/Version needs/p')"
}

test_library_listings_do_not_show_the_preload_library() {
    use_fixture small
    make -s
    local loader list_names
    loader=$(readelf -l program | sed -n 's/.*interpreter: \(.*\)]/\1/p')
    list_names='ldd program; env LD_TRACE_LOADED_OBJECTS=1 ./program; '"$loader"' --list ./program; LD_PRELOAD="libm.so.6 $LD_PRELOAD" ldd program'
    # With many variables, the edited environment does not fit on the stack.
    for count in 1 1000; do
        mapfile -t variables < <(seq -f 'V%g=1' "$count")
        assert_equal "$(sh -c "$list_names" | cut -d' ' -f1)" "$(env "${variables[@]}" buildstats run --records-only -- sh -c "$list_names" | cut -d' ' -f1)"
    done
}

test_spawning_from_a_small_stack_with_a_large_environment() {
    use_fixture small
    "$CC" "$FIXTURES/starting/spawns_from_thread.c" -o starter
    mapfile -t variables < <(seq -f 'V%g=1' 20000)
    for command in /bin/ls "$(command -v gcc-12)"; do
        BUILDSTATS_LOG=log record -- env "${variables[@]}" ./starter "$command" --version >stdout
    done
}

# count_signals SIGNAL TARGET; TARGET is "group" or "run"
count_signals() {
    rm -f ready && mkfifo ready
    setsid buildstats run -- ./counter "$(kill -l "$1")" ready >count 2>console &
    local run=$!
    read -r <ready
    kill -s "$1" -- "$([[ $2 == run ]] || echo -)$run"
    wait "$run"
    cat count
}

test_each_signal_reaches_the_command_once() {
    "$CC" "$FIXTURES/starting/counts_signals.c" -o counter
    # Real-time signals are queued, so a second one cannot merge with the first.
    for signal in TERM INT USR1 RTMIN; do
        assert_equal "1 1" "$(count_signals "$signal" group) $(count_signals "$signal" run)" "deliveries of $signal"
    done
}

test_run_ends_as_the_command_did() {
    need node
    for signal in SEGV KILL TERM USR1; do
        assert_equal "SIG$signal" "$(ulimit -c 0 && node -p "child_process.spawnSync('buildstats', ['run', '--', 'sh', '-c', 'kill -$signal \$\$']).signal")"
    done
    mkfifo ready
    # The pipe closes only when every process that holds it has ended.
    timeout 20 sh -c '(buildstats run -- sh -c "echo \$PPID >ready; exec sleep 60" & read -r run <ready; kill -KILL $run) | cat'
}

test_our_files_do_not_show_in_git() {
    need git
    use_fixture small
    printf '*.o\n*.a\nprogram\nconsole\n' >.gitignore
    mkdir reports && echo tracked >reports/notes
    git init -q . && git add . && git -c user.name=test -c user.email=test@example.org commit -qm initial
    record --jfr -- sh -c 'make -s && git status --porcelain >&2'
    assert_lacks console '??'
    record --out reports -- make -sB
    make -sB CFLAGS="$(buildstats flags --out flagged) -fplugin-arg-buildstats-statistics"
    BUILDSTATS_DIR=records BUILDSTATS_JFR=1 make -sB CFLAGS="$(buildstats flags)"
    buildstats compare --runs 1 --toolchain "$CC" --toolchain "$CC -O1" -- sh -c 'make -sB CC="$CC"' >/dev/null 2>&1
    touch reports/mine.json
    assert_equal "?? reports/mine.json" "$(git status --porcelain)"
}

test_no_command_overwrites_its_input() {
    use_fixture small
    record -- make -s
    cp buildstats-out/build.buildstats.json baseline.json
    ln -s baseline.json link.json
    echo 'image_details.total_bytes<=1GiB' >limits
    sha256sum baseline.json limits program used.c buildstats-out/*.json >sums
    for arguments in "report baseline.json -o baseline.json" "report baseline.json -o link.json" "report program -o ./program" \
        "report buildstats-out -o buildstats-out/build.buildstats.json" "diff baseline.json buildstats-out -o baseline.json" \
        "check buildstats-out --baseline baseline.json -o baseline.json" "check buildstats-out --limits limits -o limits" \
        "trend baseline.json buildstats-out -o baseline.json" "export metrics link.json -o baseline.json" \
        "export build-output buildstats-out/program-build-output-stats.json -o buildstats-out/"; do
        # shellcheck disable=SC2086 # several arguments
        assert_status 2 buildstats $arguments
        assert_contains stderr "it is an input of this command"
    done
    BUILDSTATS_JFR=used.c assert_status 0 "$CC" -fplugin="$(buildstats path)" -c used.c
    assert_contains stderr "own source"
    sha256sum --quiet --check sums
}

test_an_empty_path_is_refused() {
    for arguments in "run --out '' -- true" "flags --out ''" "report ''" "report . -o ''" "export metrics . -o ''" "check . --baseline ''" \
        "compare --out '' --toolchain cc --toolchain cc -- true"; do
        assert_status 2 sh -c "buildstats $arguments"
        assert_contains stderr empty
    done
}

test_an_image_may_have_the_longest_file_name() {
    use_fixture small
    local name
    name=$(printf 'é%.0s' {1..127})
    record -- sh -c "$CC main.c used.c -o ${name}1 && $CC main.c used.c -o ${name}2"
    assert_equal 2 "$(find buildstats-out -name '*-build-output-stats.json' | wc -l)"
}

test_a_toolchains_private_flags_are_not_shown() {
    use_fixture small
    for format in text json html; do
        buildstats compare --runs 1 --format "$format" -o "result.$format" --toolchain "$CC -O1 -DKEY=hunter2" \
            --toolchain "$CC -D KEY=hunter2 -Wp,-DOTHER=hunter2 -O2" -- sh -c '$CC main.c used.c -o program' 2>>log
    done
    assert_contains result.text "$CC ... -O2"
    ! grep -rl hunter2 . || fail "a -D value got out"
}

test_the_log_names_each_decision_and_no_argument() {
    use_fixture small
    mkdir inner
    BUILDSTATS_LOG=log record -- sh -c "cd inner && $CC -DKEY=hunter2 -E ../used.c >/dev/null && $CC -DKEY=hunter2 ../main.c ../used.c -Wl,--defsym=hunter2=1,-v && rm a.out"
    for text in "cc1: classified as GCC" "only preprocesses" "loads the adapter" "classified as bfd" "adds no --trace: -v may write to standard output" \
        "records the link of $PWD/inner/a.out" "rm without the preload library: it is a file utility"; do
        assert_contains log "$text"
    done
    assert_lacks log hunter2
    assert_equal "" "$(sed -E '/^[0-9]+\.[0-9]{6} [0-9]+ [^ ]+: /d' log)" "malformed lines"
}

run_tests "$@"
