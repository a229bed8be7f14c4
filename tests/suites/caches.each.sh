#!/bin/bash
# Compiler caches, embedded records, and headers that are compiled ahead.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

use_cached_project() {
    use_fixture small
    cp "$FIXTURES/sites/calls.cpp" .
    echo 'program: calls.o' >>Makefile
    export CCACHE_DIR=$PWD/cache CFLAGS="-O2 -fPIC" LDFLAGS=-shared
}

# cached_build OUT LAUNCHER [FLAGS]
cached_build() {
    make -s clean
    record --out "$1" -- make -s CC="$2 $CC" CXX="$2 $CXX" CFLAGS="$CFLAGS ${3:-}" CXXFLAGS="$CFLAGS ${3:-}"
}

hits() {
    ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'
}

test_ccache_keeps_its_hits_and_the_report_names_them() {
    need ccache
    use_cached_project
    make -s CC="ccache $CC" CXX="ccache $CXX" CXXFLAGS="$CFLAGS"
    cached_build warm ccache
    assert_equal 4 "$(hits)"
    assert_contains console "Linked objects without a record"
    buildstats report warm >text
    assert_contains text "libsmall.a(used.o)"
    assert_contains console BUILDSTATS_EMBED
}

test_with_embed_a_warm_cache_gives_the_same_counters() {
    need ccache
    use_cached_project
    make -s CC="ccache $CC" CXX="ccache $CXX" CXXFLAGS="$CFLAGS"
    cp program plain
    BUILDSTATS_EMBED=1 cached_build cold ccache
    assert_equal 0 "$(hits)" "hits on the plain build's objects"
    cmp plain program
    BUILDSTATS_EMBED=1 cached_build warm ccache
    assert_equal 4 "$(hits)"
    cmp <(counters_of cold) <(counters_of warm)
    cmp <(table sites cold) <(table sites warm)
    assert_equal "null 3" "$(metric time.compile_cpu_secs warm) $(metric coverage.earlier_units warm)"
}

test_sccache_works_through_the_flags() {
    need sccache
    use_cached_project
    export SCCACHE_DIR=$PWD/cache SCCACHE_SERVER_PORT=$((20000 + RANDOM % 10000)) SCCACHE_IDLE_TIMEOUT=60
    sccache --start-server >/dev/null 2>&1
    trap 'sccache --stop-server >/dev/null' EXIT
    cached_build cold sccache "$(buildstats flags --embed)"
    cached_build warm sccache "$(buildstats flags --embed)"
    assert_equal 4 "$(sccache --show-stats | awk '/^Cache hits +[0-9]/ { print $3 }')"
    assert_equal 0 "$(metric coverage.unrecorded_objects warm)"
    cmp <(counters_of cold) <(counters_of warm)
}

# With a threshold of 0, the deepest type is named first; with a high one, last.
test_an_embedded_record_does_not_depend_on_timing() {
    echo 'template <class T> struct box { T *inside; }; template <class T> struct user { T *t; int n; };
        template <int N> struct nest { using type = box<typename nest<N - 1>::type>; }; template <> struct nest<0> { using type = int; };
        static_assert(sizeof(user<nest<28>::type>) > 0); void *open(nest<10>::type *p) { return p->inside; }' >deep.cpp
    for threshold in 0 1000000; do
        BUILDSTATS_EMBED=1 record --threshold "$threshold" -- "$CXX" -c deep.cpp -o "$threshold.o"
    done
    cmp 0.o 1000000.o
}

test_an_embedded_record_is_reproducible_and_never_linked() {
    use_fixture small
    local modes=("-g" "-g -pipe" "-flto -frandom-seed=1") linker=()
    [[ $FAMILY == gcc ]] || modes+=("-flto=thin" "-fno-integrated-as") linker=(-fuse-ld=lld "-Wl,--icf=safe,--fatal-warnings")
    for mode in "${modes[@]}"; do
        # shellcheck disable=SC2086 # several flags
        "$CC" -O2 $mode -c main.c used.c && "$CC" -O2 $mode "${linker[@]}" main.o used.o -o plain
        # shellcheck disable=SC2046,SC2086
        "$CC" -O2 $mode $(buildstats flags --embed) -c main.c used.c && cp used.o first.o && "$CC" -O2 $mode $(buildstats flags --embed) -c used.c
        cmp first.o used.o
        rm -rf buildstats-out
        # shellcheck disable=SC2086
        record -- "$CC" -O2 $mode "${linker[@]}" main.o used.o -o program
        cmp plain program
        assert_equal "2 0" "$(metric coverage.recorded_objects) $(metric coverage.unrecorded_objects)" "with $mode"
    done
}

test_a_precompiled_header_is_a_unit_of_its_own() {
    printf '#include <vector>\ninline int size(std::vector<int> &v) { return v.at(0); }\n' >all.hpp
    echo 'int main() { std::vector<int> v(1); return size(v); }' >main.cpp
    local use="-include all.hpp" suffix=gch
    [[ $FAMILY == gcc ]] || use="-include-pch all.hpp.pch" suffix=pch
    assert_same_build "main.o program" sh -c "$CXX -O1 -x c++-header all.hpp -o all.hpp.$suffix && $CXX -O1 -Winvalid-pch -Werror $use -c main.cpp && $CXX main.o -o program"
    assert_equal "main.cpp" "$(units_of program)"
    assert_json buildstats-out/build.buildstats.json '[.units[].role] | sort == ["object", "precompiled"]'
    assert_json buildstats-out/program-build-output-stats.json '.analysis_results | all(.reachable > 0 and .reachable <= .total)'
}

test_cxx_modules() {
    printf 'export module counter;\nexport struct box { int value; };\nexport int next(box b) { return b.value + 1; }\n' >counter.cpp
    printf 'import counter;\nint main() { return next({-1}); }\n' >main.cpp
    local make_module="-fmodules-ts" use_module="-fmodules-ts"
    [[ $FAMILY == gcc ]] || make_module="-x c++-module -fmodule-output=counter.pcm" use_module="-fmodule-file=counter=counter.pcm"
    assert_same_build "*.o program" sh -c "$CXX -std=c++20 $make_module -c counter.cpp && $CXX -std=c++20 $use_module -c main.cpp && $CXX main.o counter.o -o program"
    assert_equal "2 0" "$(metric coverage.recorded_objects buildstats-out --image program) $(metric coverage.unrecorded_objects buildstats-out --image program)"
}

run_tests "$@"
