#!/bin/bash
# Each metric is exact, a lower bound or unavailable, as its evidence allows.
# shellcheck disable=SC2016 # jq and the scripts have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

write_sources() {
    printf '#include <assert.h>\nint get_value(int);\nint main(int count, char **values) { assert(count < 9); return get_value(count); }\n' >main.c
    printf '#include <assert.h>\n[[gnu::noinline]] int get_value(int key) { assert(key != 4); assert(key != 77); return key; }\n' >value.c
    echo 'int get_nothing(void) { return 0; }' >unused.c
}

assert_coverage() {
    assert_equal "$1" "$(metric coverage.recorded_objects) $(metric coverage.unrecorded_objects)" "recorded and unrecorded objects${2:+ with $2}"
}

test_lto_inputs_are_the_loaded_objects_with_each_linker() {
    need clang-22 ld.lld ld.gold mold llvm-ar-22
    write_sources
    mkdir cache
    for setup in gcc:bfd gcc:gold gcc:mold 'gcc -save-temps:bfd' 'gcc -flto-incremental=cache:bfd' clang-22:{bfd,gold,lld,mold}; do
        rm -rf buildstats-out libvalue.a
        record -- sh -ec '$0 -std=c23 -O2 -flto -c main.c value.c unused.c; $1 rcs libvalue.a value.o unused.o; $0 -flto -fuse-ld=$2 main.o libvalue.a -o app' \
            "${setup%:*}" "$([[ $setup == gcc* ]] && echo gcc-ar || echo llvm-ar-22)" "${setup#*:}"
        assert_equal "main.c value.c" "$(units_of app | grep -oE '\w+\.c\b' | xargs)" "the units with $setup"
        assert_equal 0 "$(metric coverage.unrecorded_objects)" "unrecorded objects with $setup"
    done
}

test_start_lib_takes_only_the_needed_objects() {
    need ld.lld ld.gold mold
    write_sources
    for linker in gold lld mold; do
        record -- sh -ec 'gcc -c main.c value.c unused.c; gcc -fuse-ld=$0 main.o -Wl,--start-lib value.o unused.o -Wl,--end-lib -o app' "$linker"
        assert_equal "main.c value.c" "$(units_of app)" "the units with $linker"
    done
}

test_rust_lld_is_a_linker() {
    need ld.lld-22
    write_sources
    cp "$(realpath "$(command -v ld.lld-22)")" rust-lld
    record -- sh -ec 'gcc -fPIC -c value.c; ./rust-lld -flavor gnu -shared value.o -o libvalue.so'
    assert_equal value.c "$(units_of libvalue.so)"
}

test_a_hit_in_the_thinlto_cache_gives_a_lower_bound() {
    need clang-22 ld.lld
    write_sources
    local command=(clang-22 -std=c23 -O2 -flto=thin -fuse-ld=lld '-Wl,--thinlto-cache-dir=cache' main.c value.c -o app)
    local rule='total_assertion_error_nullary_after_high_tier<=3'
    record -- "${command[@]}"
    assert_status 0 buildstats check buildstats-out --limit "$rule"
    sed -i 's/count < 9/count < 8/' main.c
    record -- "${command[@]}"
    assert_status 1 buildstats check buildstats-out --limit "$rule" --format json
    assert_json stdout '.limits[0].result == "unproven"'
}

test_unknown_outcomes_prove_no_upper_limit() {
    need clang++-22 ld.lld
    echo 'struct Base { virtual int get_value(); }; int call_base(Base *base) { return base->get_value(); }' >call.cc
    record -- clang++-22 -O2 -flto -fuse-ld=lld -fPIC -shared call.cc -o libcall.so
    ! buildstats check buildstats-out --limit 'virtual_calls.virtual<=0' &>verdict || fail "$(<verdict)"
    assert_equal 1 "$(metric virtual_calls.unbound)"
}

test_an_object_without_an_identification_is_not_assembly() {
    write_sources
    "$CC" -fno-ident -c value.c
    printf '.globl table\n.data\ntable: .long 1\n.section .note.GNU-stack,"",@progbits\n' >table.s
    "$CC" -c table.s
    record -- "$CC" main.c value.o table.o -o app
    assert_coverage "1 1"
}

test_a_bare_metal_c_library_is_the_toolchains() {
    write_sources
    mkdir sdk project
    "$CC" -fPIC -c value.c unused.c
    ar rc sdk/libg.a value.o
    ar rc sdk/libc.a unused.o
    cp unused.o sdk/crt0.o
    cp sdk/libg.a project/libc.a
    record -- "$CC" main.c sdk/libg.a -o app
    assert_coverage "1 0"
    record -- "$CC" main.c project/libc.a -o app
    assert_coverage "1 1" "a library of the project that is named libc.a"
}

test_a_record_of_another_version_of_the_object_is_dropped() {
    need clang-22
    write_sources
    for compiler in "$CC" clang-22; do
        "$compiler" -fplugin="$(buildstats path)" -std=c23 -c main.c value.c
        cat value.c unused.c | "$compiler" -std=c23 -xc -c - -o value.o
        "$compiler" main.o value.o -o app
        assert_equal main.c "$(table units . app | jq -r '[.[].name | select(startswith("[") | not)] | join(" ")')" "the units under $compiler"
    done
}

test_records_that_change_during_a_run_are_read_again() {
    write_sources
    record -- sh -c '$CC -std=c23 -c main.c value.c unused.c && $CC main.o value.o -o app'
    echo 'int get_other(int key) { return key; }' >>value.c
    # The pause lets `run` read the earlier records first.
    record -- sh -c 'sleep 0.3 && rm buildstats-out/records/unused.o-* && $CC -std=c23 -c value.c && $CC main.o value.o -o app'
    mv buildstats-out/build.buildstats.json cached.json
    record -- true
    assert_equal "$(jq .records_digest buildstats-out/build.buildstats.json)" "$(jq .records_digest cached.json)" "the digest of the records"
    record --out clean -- sh -c '$CC -std=c23 -c main.c value.c && $CC main.o value.o -o app'
    local fields='[.units[] | [.source, .source_digest, .object, .functions.rows]], [.images[] | .symbols.bytes]'
    assert_equal "$(jq -c "$fields" clean/build.buildstats.json)" "$(jq -c "$fields" cached.json)"
}

test_an_object_that_no_library_holds_any_more_is_dropped() {
    write_sources
    record -- sh -ec 'gcc -c value.c; ar rc library.a value.o'
    mv value.c renamed.c
    record -- sh -ec 'gcc -c renamed.c; rm library.a; ar rc library.a renamed.o'
    assert_equal 1 "$(metric analysis_results.methods.total)"
}

test_a_warm_cache_counts_equal_objects_of_two_compiles_twice() {
    need ccache
    write_sources
    export CCACHE_DIR=$PWD/cache BUILDSTATS_EMBED=1
    local script='mkdir -p shared static; for kind in shared static; do ccache gcc -fPIC -c value.c -o $kind/value.o; done
        gcc -shared shared/value.o -o libvalue.so; rm -f libvalue.a; ar rc libvalue.a static/value.o; gcc main.c libvalue.a -o app'
    BUILDSTATS_EMBED='' CCACHE_DISABLE=1 record --out cold -- sh -ec "$script"
    record --out primed -- sh -ec "$script"
    record --out warm -- sh -ec "$script"
    assert_equal 3 "$(metric analysis_results.methods.total cold)"
    assert_equal 3 "$(metric analysis_results.methods.total primed)" "the bodies with one hit"
    assert_equal 3 "$(metric analysis_results.methods.total warm)" "the bodies with two hits"
}

test_an_earlier_record_does_not_stand_for_an_equal_object_from_a_cache() {
    need ccache
    export CCACHE_DIR=$PWD/cache
    local script='rm -f *.o; ccache g++ -c $0.cc; g++ $0.o -o app'
    echo 'int main() {}' >light.cc
    printf '#include <map>\nint main() {}\n' >heavy.cc
    for embed in '' 1; do
        rm -rf buildstats-out
        export BUILDSTATS_EMBED=$embed
        record --out expected -- sh -ec "$script" heavy
        record -- sh -ec "$script" light
        cp buildstats-out/build.buildstats.json baseline.json
        record -- sh -ec "$script" heavy
        assert_status 1 buildstats check buildstats-out --baseline baseline.json
    done
    assert_equal "$(metric analysis_results.methods.total expected)" "$(metric analysis_results.methods.total)"
}

test_times_need_every_compile_of_the_run() {
    write_sources
    record -- sh -ec 'gcc -c value.c; gcc -c value.c'
    buildstats export prometheus buildstats-out >series
    assert_lacks series buildstats_time_cpu_seconds
    record -- "$CC" main.c value.c -o app
    record -- true
    assert_json buildstats-out/app-build-output-stats.json '.resource_usage.total_secs == -1'
}

test_unusual_elf_files_give_the_right_size_or_none() {
    need clang-22 ld.lld llvm-objcopy-22
    write_sources
    record -- clang-22 -std=c23 -g -fuse-ld=lld -Wl,--compress-sections=.strtab=zlib main.c value.c -o app
    assert_json <(table symbols) 'any(.name == "get_value")'
    "$CC" -g main.c value.c -o app
    objcopy --only-keep-debug app app.debug
    assert_equal "null null" "$(metric image_details.code_area.bytes app.debug) $(metric memory.flash_bytes app.debug)"
    [[ $(metric image_details.bss_bytes app.debug) =~ ^(null|$(metric image_details.bss_bytes app))$ ]]
    llvm-objcopy-22 --strip-sections app bare
    assert_equal "null $(stat -c %s bare)" "$(metric image_details.code_area.bytes bare) $(metric image_details.total_bytes bare)"
}

test_a_unit_without_code_counts_the_bodies_of_its_headers() {
    echo '#include <string>' >empty.cc
    printf '#include <string>\nint get_one() { return 1; }\n' >one.cc
    record --out empty -- "$CXX" -c empty.cc
    record --out one -- "$CXX" -c one.cc
    assert_equal $(($(metric analysis_results.methods.total one) - 1)) "$(metric analysis_results.methods.total empty)"
}

test_cxx26_has_the_checks_of_cxx23() {
    need clang++-22
    printf '#include <vector>\nint get_at(std::vector<int> &values, int index) { return values.at(index); }\n' >at.cc
    for compiler in "$CXX" "clang++-22 --gcc-install-dir=$(dirname "$("$CC" -print-libgcc-file-name)")"; do
        for standard in 23 26; do
            # shellcheck disable=SC2086 # the compiler has an option
            record -- $compiler -O2 -std=c++$standard -c at.cc
            table sites | jq -c '[.[] | select(.kind == "out_of_bounds" and .outcome == "survived") | [.file, .line]]' >"sites$standard"
        done
        assert_json sites23 'length == 1'
        cmp sites23 sites26
    done
}

run_tests "$@"
