#!/bin/bash
# Compile work repeats, and a change in it is charged to its cause.
# shellcheck disable=SC2016 # jq and the scripts have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# build_into OUTPUT_DIRECTORY [FLAG...]
build_into() {
    local linker=()
    [[ $FAMILY == gcc ]] || linker=(-fuse-ld=lld)
    record --out "$1" -- sh -ec 'compiler=$1 linker=$2; shift 2
        for source in *.cpp; do $compiler -std=c++17 -O2 "$@" -c $source; done; $compiler -O2 $linker "$@" *.o -o app' \
        sh "${LAUNCHER:-} $CXX" "${linker[*]}" "${@:2}"
}

record_baseline() {
    use_fixture work
    build_into old "$@"
    cp old/build.buildstats.json baseline.json
}

# assert_blamed TEXT [FLAG...]; the first cause of a broken rule must start with TEXT
assert_blamed() {
    build_into new "${@:2}"
    assert_status 1 buildstats check new --baseline baseline.json --limit 'work.total<=+1%' --format json
    assert_json stdout '[.limits[].cause | test("^" + $text)] == [true]' --arg text "$1"
}

test_work_repeats_in_another_directory() {
    record_baseline -g
    mkdir a-directory-with-a-much-longer-name
    cp ./*.cpp ./*.h a-directory-with-a-much-longer-name
    (cd a-directory-with-a-much-longer-name && build_into ../new -g)
    assert_status 0 buildstats check new --baseline baseline.json --limit 'work.total<=+0.1%' --limit 'work.total>=-0.1%'
    buildstats diff baseline.json new >diff.txt
    assert_contains diff.txt 'Compile work: unchanged within 0.1%'
    for name in headers templates template_sets functions; do
        assert_equal "$(table "$name" baseline.json | jq -c 'map(.name) | sort')" "$(table "$name" new | jq -c 'map(.name) | sort')" "the rows of $name"
    done
}

test_a_comment_a_rename_and_a_moved_file_pass() {
    record_baseline
    seq 40 | sed 's|^|// A comment in line |' >>common.h
    sed -i 's/scramble/shuffle_all_values/g' mix.cpp
    mkdir include
    mv common.h include
    rm mix.o
    mv mix.cpp mixing.cpp
    build_into new -Iinclude
    assert_status 0 buildstats check new --baseline baseline.json --limit 'work.total<=+0.2%' --limit 'work.total>=-0.2%'
}

test_an_include_in_a_shared_header_is_blamed() {
    use_fixture work
    # Far too small to matter, until it includes something.
    echo '#pragma once' >options.h
    sed -i '2a#include "options.h"' common.h
    build_into old
    cp old/build.buildstats.json baseline.json
    echo '#include <deque>' >>options.h
    assert_blamed 'include <deque> \(now included by options.h:[0-9]+; '
    assert_contains stdout 'in 2 units whose own source did not change'
    buildstats diff baseline.json new --format json -o diff.json
    assert_valid diff diff.json
    assert_json diff.json '.work_by_units | map([.name, .count]) == [["unchanged", 2]]'
}

# It takes over much of what the later header brought, and so moves work between system headers.
test_an_include_before_the_others_is_blamed() {
    use_fixture work
    sed -i '2i#include <string>' common.h
    build_into old
    cp old/build.buildstats.json baseline.json
    sed -i '2i#include <deque>' common.h
    assert_blamed 'include <deque> \(now included by common.h:[0-9]+; '
    buildstats diff baseline.json new --format json --top 0 -o diff.json
    assert_json diff.json '[.causes[] | select(.kind == "work") | .rows[] | select(.category == "include")] | length == 1'
}

test_a_template_that_is_instantiated_more_often_is_blamed() {
    record_baseline
    sed -i 's/count_tables<1>/count_tables<12>/' main.cpp
    assert_blamed 'template (count_tables|Table)<'
}

test_a_constexpr_loop_is_blamed() {
    record_baseline
    sed -i 's/ROUNDS = 1/ROUNDS = 40/' common.h
    assert_blamed 'constant evaluation in main.cpp'
}

test_forced_inlining_is_charged_to_the_caller() {
    record_baseline
    sed -i 's/__attribute__((noinline))/inline __attribute__((always_inline))/' mix.cpp
    assert_blamed 'function mix\('
}

test_an_unrolled_loop_is_blamed() {
    record_baseline
    sed -i 's/unroll 1/unroll 64/' mix.cpp
    assert_blamed 'function smooth\('
    assert_contains stdout 'in 1 edited unit'
}

test_an_unrolled_loop_is_blamed_under_lto() {
    use_fixture work
    sed -i 's/^void smooth/__attribute__((used)) &/' mix.cpp
    build_into old -flto
    cp old/build.buildstats.json baseline.json
    sed -i 's/unroll 1/unroll 64/' mix.cpp
    assert_blamed 'function smooth\(' -flto
}

test_a_flag_is_blamed() {
    record_baseline
    assert_blamed 'flag (-g |.* -g )' -g
}

test_new_code_is_shown_apart_and_breaks_the_default_rule() {
    record_baseline
    printf '#include <map>\n#include <string>\nint count_keys(const std::map<std::string, int> &keys) { return keys.size(); }\n' >keys.cpp
    assert_blamed 'unit keys.cpp \(new; '
    assert_contains stdout 'in 1 new unit'
    assert_status 1 buildstats check new --baseline baseline.json --format json
    assert_json stdout 'any(.limits[]; .name == "work.total" and .result == "broken")'
}

test_work_survives_an_incremental_build() {
    record_baseline
    record --out old -- "$CXX" -std=c++17 -O2 -c mix.cpp
    assert_status 0 buildstats check old --baseline baseline.json --limit 'work.total<=+0.01%' --limit 'work.total>=-0.01%'
    assert_json <(table units old) '.[] | select(.name == "main.cpp") | .seconds == "" and .work > 20'
}

test_work_and_its_causes_survive_a_warm_cache() {
    need ccache
    export CCACHE_DIR=$PWD/cache BUILDSTATS_EMBED=1 LAUNCHER=ccache
    record_baseline
    build_into warm
    assert_equal "2 $(metric work.total baseline.json)" "$(metric coverage.earlier_units warm) $(metric work.total warm)"
    cp warm/build.buildstats.json baseline.json
    sed -i '2a#include <deque>' common.h
    assert_blamed 'include <deque> \(now included by common.h:[0-9]+; '
}

test_an_embedded_record_of_cxx_is_reproducible() {
    use_fixture work
    for round in 1 2 3; do BUILDSTATS_EMBED=1 record -- "$CXX" -std=c++17 -O2 -g -c main.cpp && mv main.o "$round.o"; done
    cmp 1.o 2.o
    cmp 1.o 3.o
}

test_a_precompiled_header_lowers_the_work_of_its_users() {
    use_fixture work
    local suffix=pch
    [[ $FAMILY == clang ]] || suffix=gch
    record --out plain -- "$CXX" -std=c++17 -c mix.cpp
    echo '#include <vector>' >prefix.h
    "$CXX" -std=c++17 -x c++-header prefix.h -o "prefix.h.$suffix"
    record --out precompiled -- "$CXX" -std=c++17 -include prefix.h -c mix.cpp
    assert_json <(metric work.frontend precompiled) '. > 0 and . < $plain * 0.7' --argjson plain "$(metric work.frontend plain)"
}

test_the_tables_sum_to_the_metrics() {
    record_baseline
    local total backend
    total=$(metric work.total old) backend=$(metric work.backend old)
    assert_json <(table units old) 'map(.work | numbers) | add - $total | fabs < 0.05' --argjson total "$total"
    assert_json <(table functions old) 'map(.work) | add | . > $backend / 4 and . < $backend' --argjson backend "$backend"
    assert_json <(table headers old) 'map(.work) | add | . > ($total - $backend) / 4 and . < $total - $backend' --argjson total "$total" --argjson backend "$backend"
}

run_tests "$@"
