#!/bin/bash
# Compilers that the install has no adapter for: what is recorded without one, and building one.
# shellcheck disable=SC2016 # jq and make have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The package alone, without its adapters, and with no CMake or Node.js on the PATH.
install_without_adapters() {
    cmake --install "$BUILD_DIR" --prefix "$PWD/my prefix" >/dev/null
    rm "my prefix"/lib/buildstats/{gcc,clang,lld}-*.so
    mkdir tools
    ln -s "$PWD/my prefix/bin/buildstats" "$(command -v "$1")" tools
    PATH=$PWD/tools:/usr/bin:/bin
}

# The oracles are nm for the bytes, and GNU time for the memory.
test_a_compiler_without_an_adapter_gives_time_memory_and_bytes() {
    need clang-14 arm-none-eabi-gcc /usr/bin/time
    echo 'int get_triple(int x) { return 3 * x; } char table[1000] = {1};' >used.c
    echo 'int get_triple(int); int main(void) { return get_triple(0); }' >main.c
    local compiler
    for compiler in clang-14 'arm-none-eabi-gcc -nostdlib -emain'; do
        rm -rf buildstats-out
        buildstats run -- sh -c "/usr/bin/time -f %M -o peak $compiler -w -c used.c && $compiler main.c used.o -o app" 2>console
        assert_contains console 'only time, memory and bytes were recorded'
        assert_json <(table units) 'map(select(.name == "main.c" or .name == "used.c")) | length == 2 and all(.seconds > 0 and .cpu_seconds > 0 and .code_bytes > 0 and .work == "")'
        assert_json <(table units) '.[] | select(.name == "used.c") | .code_bytes + .data_bytes == $bytes and (.peak_rss_bytes / 1024 / $peak | . > 0.9 and . < 1.1)' \
            --argjson peak "$(cat peak)" --argjson bytes "$(nm -S -td app | awk '/get_triple|table/ { sum += $2 } END { print sum }')"
        assert_json <(buildstats export metrics buildstats-out) '."time.compile_cpu_secs" > 0 and ."time.stage.frontend_secs" == null and ."work.total" == null and ."virtual_calls.virtual" == null'
        assert_valid report buildstats-out/build.buildstats.json
    done
    assert_contains console 'run `buildstats adapter build /usr/bin/arm-none-eabi-gcc`'
}

test_basic_units_outlast_an_incremental_build_and_prove_no_count() {
    need clang-14
    use_fixture small
    buildstats run -- make -s program CC=clang-14 2>console
    cp buildstats-out/build.buildstats.json old.json
    echo 'int get_first(void) { static volatile char table[20000] = {1}; return table[0]; }' >>main.c
    buildstats run -- make -s program CC=clang-14 2>console
    assert_json <(table units) 'INDEX(.name) | .["used.c"].state == "earlier" and .["main.c"].seconds > 0'
    assert_status 1 buildstats check buildstats-out --baseline old.json
    assert_contains stdout 'unit main.c +'
    assert_contains stdout 'unproven'
    record -- make -sB program
    assert_json buildstats-out/build.buildstats.json '.basic_units == []'
}

test_rustc_gives_its_crates() {
    need rustc
    echo '#[inline(never)] pub fn get_triple(x: usize) -> usize { 3 * x }' >triple.rs
    echo 'fn main() { println!("{}", triple::get_triple(std::env::args().count())); }' >app.rs
    record -- sh -c 'rustc -O --crate-type=lib triple.rs && rustc -O --edition=2021 app.rs --extern triple=libtriple.rlib'
    assert_json <(table units) 'map(select(.name == "triple.rs" or .name == "app.rs")) | length == 2 and all(.seconds > 0 and .peak_rss_bytes > 0 and .code_bytes > 0)'
    assert_equal 'libtriple.rlib app' "$(table critical_path | jq -r 'map(.output) | join(" ")')"
}

test_one_command_makes_a_cross_compiler_record() {
    need arm-none-eabi-gcc g++-12
    install_without_adapters jq
    assert_status 2 buildstats doctor arm-none-eabi-gcc
    assert_contains <(tr -s ' \n' ' ' <stdout) 'run `buildstats adapter build arm-none-eabi-gcc`'
    buildstats adapter build arm-none-eabi-gcc >/dev/null
    buildstats adapter list >list.txt
    assert_contains list.txt 'gcc-12.2.1-arm-none-eabi'
    buildstats doctor | grep -A1 'arm-none-eabi-gcc ' >doctor.txt
    assert_contains doctor.txt 'records compiles'
    echo 'int get_one(void) { return 1; }' >one.c
    assert_same_build one.o env HOME=/nonexistent XDG_DATA_HOME= arm-none-eabi-gcc -O2 -g -c one.c
    assert_equal 1 "$(metric analysis_results.methods.reachable)"
    arm-none-eabi-gcc "-fplugin=$(buildstats path)" -c one.c
    [[ -f one.o.buildstats.json ]] || fail 'the plugin alone did not find the adapter'
}

test_an_adapter_for_clang_also_records_lto() {
    need clang-19 ld.lld-19 g++-12
    install_without_adapters jq
    buildstats adapter build clang-19 >/dev/null
    use_fixture small
    record -- clang-19 -O2 -flto -fuse-ld=lld main.c used.c -o app
    assert_json buildstats-out/build.buildstats.json '.units | map(.role) | sort == ["link_time", "lto_object", "lto_object"]'
}

test_an_adapter_that_fails_its_self_test_is_not_installed() {
    need gcc-12
    install_without_adapters jq
    # This compiler's objects differ from one run to the next.
    printf '#!/bin/sh\ncase $1 in -c) exec gcc-12 "$@" -Wa,--defsym,stamp=$$ ;; *) exec gcc-12 "$@" ;; esac\n' >unstable
    chmod +x unstable
    assert_status 2 buildstats adapter build ./unstable
    assert_contains stderr 'the object differs from that of a plain compile'
    # shellcheck disable=SC2031 # run_tests sets it in the subshell of this test
    assert_equal '' "$(find "$XDG_DATA_HOME" -type f)"
}

test_what_stands_in_the_way_of_an_adapter_is_named() {
    need gcc-12 clang-14
    printf '#!/bin/sh\ncase $1 in -print-file-name=plugin) echo plugin ;; *) exec gcc-12 "$@" ;; esac\n' >headerless
    chmod +x headerless
    assert_status 2 buildstats adapter build ./headerless
    assert_contains stderr 'install gcc-12-plugin-dev'
    assert_status 2 buildstats adapter build clang-14
    assert_contains stderr 'Clang 19 or later'
    assert_status 2 buildstats adapter build ls
    assert_contains stderr 'ls is neither GCC nor Clang'
    assert_status 2 buildstats adapter build no-such-compiler
    assert_contains stderr 'cannot run no-such-compiler'
    assert_status 2 buildstats adapter remove
}

run_tests "$@"
