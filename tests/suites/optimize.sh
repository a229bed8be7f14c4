#!/bin/bash
# What `optimize` writes is applied to real builds, which must still work and give the same results.
# shellcheck disable=SC2016 # jq and CMake have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Each source has the standard headers, and a function that returns its number.
write_sources() {
    local index
    for index in 1 2 3 4 5 6; do
        printf '#include "common.h"\nint get%s() { return int(std::string(%s, 0).size()); }\n' "$index" "$index" >"part$index.cpp"
    done
    printf '#pragma once\n#include <string>\n#include <map>\n' >common.h
    echo 'int count_entries() { return int(std::map<int, int>().size()); }' >>part1.cpp
    # <string> must see this macro first.
    printf '#define _GLIBCXX_USE_CXX11_ABI 0\n#include <string>\nint get_size() { return sizeof(std::string); }\n' >macro.cpp
    echo 'static int get_local() { return 2; } int get_second() { return get_local(); }' >>part2.cpp
    echo 'static int get_local() { return 3; } int get_third() { return get_local(); }' >>part3.cpp
    printf '#include <cstdio>\nint get1(), get6(), get_size(), get_third();\nint main() { std::printf("%%d %%d %%d %%d", get1(), get6(), get_size(), get_third()); }\n' >main.cpp
}

# build_with_cmake DIRECTORY [OPTION...]
build_with_cmake() {
    cmake -G Ninja -S "$source_directory" -B "$1" -DCMAKE_CXX_COMPILER="$CXX" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}" >/dev/null
    record --out "$1.out" -- ninja -j2 -C "$1" >/dev/null
    assert_equal '1 6 8 3' "$("$1/app")"
}

sum_work() {
    table units "$1/records" | jq 'map(.work | numbers) | add'
}

check_cmake_project() {
    local source_directory=$PWD/"it's a [project]"
    mkdir "$source_directory"
    (
        cd "$source_directory" && write_sources
        printf 'cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nadd_library(parts macro.cpp %s)\nadd_executable(app main.cpp)\ntarget_link_libraries(app parts)\n' \
            "$(echo part*.cpp)" >CMakeLists.txt
    )
    build_with_cmake plain
    find "$source_directory" plain -type f -exec sha256sum {} + >sums
    buildstats optimize plain.out --build-dir plain --budget 500 >summary 2>progress
    assert_equal "$(cat sums)" "$(find "$source_directory" plain -type f -exec sha256sum {} +)"
    grep -Eq 'macro.cpp +it(s code would change| would not compile)' summary || fail "macro.cpp was not left out: $(cat summary)"
    grep -Eq 'part3.cpp +it conflicts' summary || fail "part3.cpp was not left out: $(cat summary)"
    grep -Eq '^  app .*%$' summary || fail "the size of app was not measured: $(cat summary)"

    build_with_cmake precompiled -DCMAKE_PROJECT_INCLUDE="$PWD/buildstats-optimize/optimize.cmake"
    assert_json <(sum_work precompiled.out) '. < 0.7 * $plain' --argjson plain "$(sum_work plain.out)"
    build_with_cmake unity -DCMAKE_PROJECT_INCLUDE="$PWD/buildstats-optimize/unity.cmake"
    assert_json unity.out/build.buildstats.json '.units | length == 4'

    patch -s -p1 --binary -d "$source_directory" -i "$PWD/buildstats-optimize/includes.patch"
    assert_lacks "$source_directory/common.h" '<map>'
    assert_equal part1.cpp "$(cd "$source_directory" && grep -l '<map>' ./*.cpp | xargs basename)"
    build_with_cmake patched
    assert_json <(sum_work patched.out) '($plain - .) / $forecast | . > 0.9 and . < 1.1' --argjson plain "$(sum_work plain.out)" \
        --argjson forecast "$(tr -s ' \n' ' ' <summary | sed -E 's/.* for ([0-9,.]+) less work.*/\1/; s/,//')"
}

test_each_change_to_a_cmake_project_builds_under_gcc() {
    need ninja patch
    check_cmake_project
}

test_each_change_to_a_cmake_project_builds_under_clang() {
    need ninja patch clang++-22
    CXX=clang++-22 check_cmake_project
}

# write_database SOURCE...; for compiles in the current directory
write_database() {
    jq -n --arg directory "$PWD" --arg compiler "$CXX" '$ARGS.positional | map({directory: $directory, file: ., arguments: [$compiler, "-MD", "-c", .]})' \
        --args "$@" >compile_commands.json
}

test_another_build_gets_the_header_and_the_flags() {
    need git
    mkdir 'a;b "c"' && cd 'a;b "c"'
    write_sources
    mv part6.cpp 'part;6 "x".cpp'
    printf '#pragma once\r\n#include <string>\r\n#include <map>' >common.h
    git init -q
    record -- "$CXX" -c part*.cpp
    write_database part*.cpp
    buildstats optimize buildstats-out --build-dir . --budget 500 >summary 2>progress
    assert_equal '' "$(find . -name '*.d')"
    eval "$(sed -n 2p buildstats-optimize/flags.txt)"
    eval "$CXX -H -Werror $(sed -n 4p buildstats-optimize/flags.txt) -c $(sed -n '6,$p' buildstats-optimize/flags.txt | tr -d '\n')" 2>listing
    assert_equal 6 "$(grep -c '^! .*gch' listing)"
    git apply buildstats-optimize/includes.patch
    assert_equal $'#pragma once\r\n#include <string>\r' "$(cat common.h)"
    "$CXX" -c part*.cpp
}

test_a_directive_whose_removal_changes_the_code_stays() {
    printf '#include <map>\n#define LIMIT 5\n' >config.h
    printf '#include "config.h"\n#ifndef LIMIT\n#define LIMIT 1\n#endif\nint get_limit() { return LIMIT; }\n' >limit.cpp
    record -- "$CXX" -c limit.cpp
    write_database limit.cpp
    buildstats optimize buildstats-out --build-dir . --budget 500 >summary 2>progress
    assert_equal '-#include <map>' "$(grep '^[-+]#' buildstats-optimize/includes.patch)"
}

test_a_header_that_changes_often_is_not_precompiled() {
    need git
    local name index
    for name in stable busy; do
        (echo '#pragma once' && seq -f "template <class T> struct $name%g { T a, b; T get() const { return a + b; } };" 3000) >"$name.h"
    done
    for index in 1 2 3 4 5 6 7 8; do printf '#include "stable.h"\n#include "busy.h"\nint n%s = stable1<int>{}.get() + busy1<int>{}.get();\n' "$index" >"part$index.cpp"; done
    git init -q
    for index in 1 2 3 4; do
        echo "// $index" >>busy.h
        git add . && git -c user.name=test -c user.email=test@example.com commit -qm "$index"
    done
    record -- "$CXX" -c part*.cpp
    write_database part*.cpp
    buildstats optimize buildstats-out --build-dir . --budget 500 >summary 2>progress
    assert_equal "#include \"$PWD/stable.h\"" "$(grep '^#' buildstats-optimize/precompiled-1.hpp)"
}

test_an_interrupt_leaves_no_scratch_file() {
    write_sources
    record -- "$CXX" -c part1.cpp part2.cpp part3.cpp part4.cpp
    printf '#!/bin/sh\ntouch started\nexec sleep 500\n' >slow && chmod +x slow
    CXX=./slow write_database part[1-4].cpp
    mkdir scratch
    TMPDIR=$PWD/scratch buildstats optimize buildstats-out --build-dir . >summary 2>progress &
    until [[ -e started ]]; do sleep 0.05; done
    kill -TERM $!
    assert_status 143 wait $!
    assert_contains summary 'It stopped before all units were tried'
    assert_equal '' "$(ls -A scratch)"
    assert_status 0 buildstats optimize buildstats-out --build-dir . --budget 1
}

test_bad_input_is_named() {
    echo 'int a;' >a.cpp
    record -- "$CXX" -c a.cpp
    assert_status 2 buildstats optimize buildstats-out
    assert_contains stderr --build-dir
    assert_status 2 buildstats optimize buildstats-out --build-dir .
    assert_contains stderr CMAKE_EXPORT_COMPILE_COMMANDS
    echo '[{"file": 1}]' >compile_commands.json
    assert_status 2 buildstats optimize buildstats-out --build-dir .
    assert_contains stderr 'entry 1 lacks'
    write_database other.cpp
    assert_status 2 buildstats optimize buildstats-out --build-dir .
    assert_contains stderr 'has a record'
    write_database a.cpp
    printf '\xef\xbb\xbf' | cat - compile_commands.json | sed 's/$/\r/' >saved && mv saved compile_commands.json
    assert_status 0 buildstats optimize buildstats-out --build-dir .
    assert_contains stdout 'No change that was tried saves time'
}

run_tests "$@"
