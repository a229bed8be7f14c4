#!/bin/bash
# Real build systems, other targets and languages, and the programs that a build runs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

assert_no_trace_in() {
    ! grep -il buildstats "$@" || fail "something of ours got into a configure result"
}

write_cmake_project() {
    use_fixture small
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(small C)
include(CheckFunctionExists)
check_function_exists(puts HAVE_PUTS)
add_library(small STATIC used.c unused.c)
add_executable(program main.c)
target_link_libraries(program small)
${1:-}
END
}

test_cmake_with_ninja() {
    write_cmake_project
    record -- sh -c 'cmake -S . -B out -G Ninja && ninja -C out' >log
    assert_equal "3 program" "$(jq '.units | length' buildstats-out/build.buildstats.json) $(table images | jq -r '.[].name')"
    assert_no_trace_in out/CMakeCache.txt out/build.ninja
    assert_same_build "out/program out/CMakeFiles/*/*.o" sh -c 'ninja -C out >log'
    assert_equal "main.c used.c" "$(units_of program)"
}

test_autotools_with_libtool() {
    need autoreconf libtoolize
    use_fixture small
    printf 'AC_INIT([small],[1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT\nAC_CHECK_FUNCS([puts])\nAC_OUTPUT([Makefile])\n' >configure.ac
    printf 'lib_LTLIBRARIES = libsmall.la\nlibsmall_la_SOURCES = used.c\nbin_PROGRAMS = program\nprogram_SOURCES = main.c\nprogram_LDADD = libsmall.la\n' >Makefile.am
    autoreconf -i >log 2>&1
    record -- sh -c "./configure --prefix=$PWD/prefix && make install" >log
    assert_equal "libsmall.so.0.0.0 program" "$(table images | jq -r '[.[].name] | sort | join(" ")')"
    assert_equal "main.c used.c 3" "$(units_of program) $(units_of libsmall.so.0.0.0) $(jq '.units | length' buildstats-out/build.buildstats.json)"
    assert_no_trace_in config.status libtool Makefile
    assert_same_build "*.o *.lo .libs/*.o .libs/program program" sh -c 'make >log'
}

test_meson() {
    need meson
    use_fixture small
    echo "project('small', 'c')
executable('program', 'main.c', link_with: static_library('small', 'used.c', 'unused.c'))" >meson.build
    record -- sh -c 'meson setup out && ninja -C out' >log
    assert_equal "main.c used.c program" "$(units_of program) $(table images | jq -r '.[].name')"
    assert_no_trace_in out/build.ninja
    assert_same_build "out/program out/*.p/*.o" sh -c 'ninja -C out >log'
}

test_scons_which_clears_the_environment() {
    need scons
    use_fixture small
    echo "Program('program', ['main.c', StaticLibrary('small', ['used.c', 'unused.c'])])" >SConstruct
    assert_same_build "*.o *.a program" scons -s
    assert_equal "main.c used.c" "$(units_of program)"
    record -- env -i PATH="$PATH" "$CC" main.c used.c -o cleared
    assert_equal "main.c used.c" "$(units_of cleared)"
    record -- env -i /usr/bin/env >environment
    [[ ! -s environment ]] || fail "a program that is no compiler got our variables"
    # Perl's title takes the place of its environment.
    cp /usr/bin/env gcc
    BUILDSTATS_TOKEN=hunter2 record -- perl -e '$0 = "x" x 4000; %ENV = (); exec "./gcc"' >environment
    assert_contains environment BUILDSTATS_RUN_RECORDS=/
    assert_lacks environment hunter2
}

# Our library is only a cost to a file utility or a probe's compiler, but anything else may compile.
test_only_programs_that_cannot_be_recorded_are_spared() {
    use_fixture small
    echo 'cat /proc/self/maps' >configure
    record -- sh configure >maps
    assert_lacks maps hook.so
    echo 'LD_PRELOAD=$LD_PRELOAD:libm.so.6 cat /proc/self/maps' >configure
    record -- sh configure >maps
    assert_contains maps libm.so.6
    printf '#!/bin/sh\nprintenv LD_PRELOAD || echo spared\n' >gcc && chmod +x gcc
    for probe in '-c -O2 conftest.c' '-o conftest conftest.c other.o -lm' '-o t.o -c /b/CMakeFiles/CMakeScratch/t.c'; do
        assert_equal spared "$(record -- sh -c "true; ./gcc $probe")"
    done
    cp main.c conftest.c
    touch conftest.h
    printf '#!/bin/sh\nexec %s "$@"\n' "$CC" >./rm && chmod +x ./rm
    for compile in "$CC -c used.c conftest.c" "$CC -c used.c -include conftest.h" './rm -c used.c' "echo used.c | sed 's|^|$CC -c |e'"; do
        rm -rf buildstats-out
        record -- sh -c "true; $compile"
        assert_json buildstats-out/build.buildstats.json '[.units[].source] == ["used.c"]'
    done
    record -- sh -c "true; $CC conftest.c used.o -o program"
    assert_equal program "$(table images | jq -r '.[].name')"
}

test_odd_ways_to_start_a_program_work_as_before() {
    use_fixture starting
    "$CC" -shared -fPIC spawns_while_loading.c -o library.so
    "$CC" starter.c -o starter
    echo 'exit 0' >script && chmod +x script
    for way in dlopen no-arguments old-spawn; do
        timeout 20 ./starter "$way" </dev/null
        record -- timeout 20 ./starter "$way" </dev/null
    done
}

test_fortran() {
    need gfortran-12
    printf 'subroutine pick(a, n, i)\n integer :: n, i, a(n)\n a(i) = 1\nend\nprogram p\nend\n' >pick.f90
    assert_same_build "pick.o program" sh -c 'gfortran-12 -O2 -fcheck=bounds -c pick.f90 && gfortran-12 pick.o -o program'
    assert_equal "$(objdump -r pick.o | grep -c runtime_error_at)" "$(metric total_out_of_bounds_after_high_tier)"
    assert_json buildstats-out/program-build-output-stats.json '.general_info.java_version | startswith("Fortran")'
    printf 'subroutine grow(a, n)\n integer, allocatable :: a(:)\n allocate(a(n))\nend\n' >grow.f90
    record --out allocating -- gfortran-12 -O2 -c grow.f90
    objdump -r grow.o | grep -q runtime_error_at
    assert_equal null "$(metric total_out_of_bounds_after_high_tier allocating)"
}

test_a_cross_compiler() {
    need aarch64-linux-gnu-gcc-12
    use_fixture small
    assert_same_build "*.o *.a program" make -s CC=aarch64-linux-gnu-gcc-12 CFLAGS="-O2 -g"
    assert_equal "main.c used.c" "$(units_of program)"
    assert_json buildstats-out/program-build-output-stats.json '.general_info.c_compiler | contains("aarch64")'
}

test_32_bit_and_big_endian_images() {
    need clang-22 ld.lld-22
    use_fixture small
    for target in i386-linux-gnu armv7-linux-gnueabihf powerpc-linux-gnu aarch64_be-linux-gnu; do
        rm -rf buildstats-out
        assert_same_build lib.so clang-22 --target="$target" -O2 -fPIC -shared -nostdlib -fuse-ld=lld used.c unused.c -o lib.so
        table symbols >symbols.json
        assert_json symbols.json 'any(.name == "used" and .unit == "used.c" and .bytes == $size) and ([.[].bytes] | add) == $length' \
            --argjson size "$(readelf -sW lib.so | awk '$8 == "used" { print $3; exit }')" --argjson length "$(stat -c %s lib.so)"
        cp lib.so plain.so
        # shellcheck disable=SC2046 # several flags
        clang-22 --target="$target" -O2 -fPIC $(buildstats flags --embed) -c used.c unused.c
        record --out embedded -- clang-22 --target="$target" -shared -nostdlib -fuse-ld=lld used.o unused.o -o lib.so
        cmp plain.so lib.so
        assert_equal "unused.c used.c" "$(units_of lib.so embedded)"
    done
}

# assert_behaves_alike COMMAND...; in its exit status and in what it prints
assert_behaves_alike() {
    local script='"$@" 2>&1 | sed -E "s/0x[0-9a-f]+|==[0-9]+==//g" | head -n 3; echo "${PIPESTATUS[0]}"'
    bash -c "$script" - "$@" >plain
    buildstats run -- bash -c "$script" - "$@" >recorded 2>console
    diff plain recorded
}

test_programs_that_the_build_runs_behave_as_without_us() {
    need clang-22 valgrind
    printf '#include <stdlib.h>\nint main(int n, char **v) { char *p = malloc(1); p[n] = **v; return p[n] == 0; }\n' >overflow.c
    "$CC" -fsanitize=address overflow.c -o shared-asan
    clang-22 -fsanitize=address overflow.c -o static-asan
    clang-22 -fsanitize=thread overflow.c -o tsan
    "$CC" overflow.c -o plain-program
    for program in shared-asan static-asan; do
        assert_behaves_alike ./"$program"
        assert_contains recorded heap-buffer-overflow
    done
    assert_behaves_alike ./tsan
    assert_behaves_alike valgrind -q --error-exitcode=9 ./plain-program
    assert_contains recorded "Invalid write"
    [[ -e /lib/ld-linux.so.2 ]] || skip "libc6-i386 is not installed"
    echo 'void _exit(int); void _start(void) { _exit(5); }' >small32.c
    clang-22 -m32 -nostdlib -fuse-ld=lld small32.c /usr/lib32/libc.so.6 -o small32
    assert_behaves_alike ./small32
    assert_equal 5 "$(<recorded)"
}

test_shards_merge_in_any_order() {
    use_fixture small
    mkdir one two three
    for job in one two three; do cp ./*.c Makefile "$job"; done
    (cd one && record -- make -s main.o)
    (cd two && record -- make -s libsmall.a)
    cp one/main.o two/libsmall.a two/*.o three
    (cd three && touch ./*.o && touch libsmall.a && record -- make -s)
    buildstats report {one,two,three}/buildstats-out --format json >forward.json
    buildstats report {three,one,two,one}/buildstats-out --format json >shuffled.json
    cmp <(jq 'del(.process.cpu_us)' forward.json) <(jq 'del(.process.cpu_us)' shuffled.json)
    assert_equal "main.c used.c" "$(units_of program forward.json)"
}

assert_install_records() {
    mkdir -p work
    cp "$FIXTURES"/small/* work
    (cd work && "$1/bin/buildstats" run -- make -sB 2>console && assert_equal "main.c used.c" "$(units_of program)")
    # shellcheck disable=SC2046 # several flags
    (cd work && "$CC" $("$1/bin/buildstats" flags) -c used.c && rm used.o.buildstats.json)
}

test_an_install_works_after_it_is_moved() {
    cmake --install "$BUILD_DIR" --prefix "$PWD/first" >log
    mv first "$PWD/second place"
    assert_install_records "$PWD/second place"

    write_cmake_project 'find_package(buildstats 0.1 REQUIRED)
buildstats_enable(small program)'
    for generator in Ninja "Unix Makefiles"; do
        rm -rf out
        cmake -S . -B out -G "$generator" -DCMAKE_PREFIX_PATH="$PWD/second place" >log
        cmake --build out --target buildstats-report >report
        assert_contains report "2 of 2 linked objects had a record"
    done
}

test_the_packages_work() {
    need dpkg-deb man
    cpack --config "$BUILD_DIR/CPackConfig.cmake" -B packages >log
    dpkg-deb -x packages/buildstats_*.deb deb
    assert_install_records "$PWD/deb/usr"
    mkdir tarball
    tar -xf packages/buildstats-*.tar.gz -C tarball --strip-components=1
    assert_install_records "$PWD/tarball"

    man --warnings -l deb/usr/share/man/man1/buildstats.1 >manual 2>warnings
    [[ ! -s warnings ]]
    # shellcheck source=cli/completion.bash
    . deb/usr/share/bash-completion/completions/buildstats
    COMP_WORDS=(buildstats "") COMP_CWORD=1
    _buildstats buildstats "" buildstats
    ((${#COMPREPLY[@]} > 5))
    for command in "${COMPREPLY[@]}"; do grep -qE "^ +buildstats $command" manual || fail "the man page lacks $command"; done
    COMP_WORDS=(buildstats run --ex) COMP_CWORD=2
    _buildstats buildstats --ex run
    assert_equal --exclude "${COMPREPLY[*]}"
}

test_modules_export_only_their_entry_points() {
    cd "$BUILD_DIR/lib/buildstats"
    exports() { nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort | xargs; }
    assert_equal "plugin_init plugin_is_GPL_compatible" "$(exports buildstats.so)"
    # It only interposes, so the C library has each of its names.
    assert_equal '' "$(comm -23 <(exports hook.so | tr ' ' '\n') <(exports "$("$CC" -print-file-name=libc.so.6)" | tr ' ' '\n' | uniq))"
    for adapter in gcc-*.so; do assert_equal buildstats_start_in_gcc "$(exports "$adapter")"; done
    for adapter in clang-*.so; do assert_equal "buildstats_check_abi buildstats_start_in_clang" "$(exports "$adapter")"; done
    ! readelf -d gcc-*.so hook.so buildstats.so binutils.so | grep -E 'NEEDED.*(stdc|jansson|curl)' || fail "a module needs a library that is slow to load"
}

run_tests "$@"
