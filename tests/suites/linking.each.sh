#!/bin/bash
# Every linker and kind of link: the image is unchanged, and lists just the units in it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

linker_flags() {
    case $1-$FAMILY in
    lld-clang) echo "-fuse-ld=lld" ;;
    lld-gcc) echo "-fuse-ld=lld -B/usr/lib/llvm-22/bin" ;;
    *) echo "-fuse-ld=$1" ;;
    esac
}

# link_and_check IMAGE ARGUMENT...
link_and_check() {
    # shellcheck disable=SC2046 # several flags
    assert_same_build "$1" "$CC" $(linker_flags "$LINKER") "${@:2}" -o "$1"
    assert_equal "main.c used.c" "$(units_of "$1")" "the units from $LINKER with ${*:2}"
    assert_equal "0 $(stat -c %s "$1")" "$(table images buildstats-out --image "$1" | jq -r '.[0] | "\(.unrecorded) \(.bytes)"')" "$LINKER with ${*:2}"
    rm "$1"
}

test_every_linker_and_kind_of_image() {
    need ld.gold ld.lld-22 mold
    use_fixture small
    record -- make -s libsmall.a main.o CFLAGS="-O2 -g -fPIC -ffunction-sections"
    mkdir 'odd (dir)'
    ar rcT 'odd (dir)/thin.a' used.o unused.o
    cp libsmall.a stripped.a
    strip --strip-unneeded stripped.a
    printf 'main.o\n"libsmall.a"\n' >arguments
    for LINKER in bfd gold lld mold; do
        link_and_check program main.o -L. -lsmall
        link_and_check program main.o libsmall.a -static
        link_and_check lib.so main.o libsmall.a -shared
        link_and_check program main.o stripped.a -s -Wl,--gc-sections
        link_and_check program main.o 'odd (dir)/thin.a'
        link_and_check program @arguments
        # The linker's own output must arrive whole, and no more than that.
        link_and_check program main.o libsmall.a -Wl,-y,used
        link_and_check program main.o libsmall.a -Wl,--trace
        link_and_check program main.o libsmall.a -Wl,-Map=map
        # mold's map differs from run to run.
        [[ $LINKER == mold ]] || link_and_check program main.o libsmall.a -Wl,-Map,/dev/stdout
    done
}

test_a_partial_link_passes_its_records_on() {
    use_fixture small
    record -- sh -c "make -s libsmall.a main.o && ld -r main.o libsmall.a -o part.o && $CC part.o -o program && rm part.o"
    assert_equal "main.c used.c" "$(units_of program)"
    assert_equal program "$(table images | jq -r '.[].name')"
}

test_members_that_share_a_name_are_told_apart() {
    use_fixture small
    mkdir a b
    record -- sh -c "$CC -c unused.c -o a/x.o && $CC -c used.c -o b/x.o && ar qc lib.a a/x.o b/x.o && $CC main.c lib.a -o program"
    assert_equal "main.c used.c" "$(units_of program)"
}

test_archives_with_paths_or_in_bsds_format() {
    need llvm-ar-22 ld.lld-22
    use_fixture small
    mkdir directory
    record -- sh -c "$CC -c main.c && $CC -c used.c -o directory/a_long_member_name.o"
    ar rcP paths.a directory/a_long_member_name.o
    LINKER=bfd link_and_check program main.o paths.a
    llvm-ar-22 --format=bsd rc bsd.a directory/a_long_member_name.o
    for LINKER in lld mold; do link_and_check program main.o bsd.a; done
}

test_an_object_with_more_sections_than_a_symbol_can_number() {
    seq 66000 | sed 's/.*/.section .rodata.v&,"a"; .globl v&; v&: .byte 1,2,3; .size v&,3/' >many.s
    "$CC" -c many.s
    assert_equal 66000 "$(buildstats export csv many.o --table symbols | grep -c '^v[0-9]*,.*,3,,,$')"
    record -- "$CC" -shared -nostdlib -z noexecstack many.o -o lib.so
    table unit_sizes >rows
    assert_json rows 'any(.name == "[many.o]" and .bytes == 3 * 66000)'
}

test_compact_relocations_do_not_look_like_dead_code() {
    [[ $FAMILY == clang ]] || return 0
    use_fixture small
    record -- "$CC" -Wa,--crel,--allow-experimental-crel -fuse-ld=lld main.c used.c -o program
    assert_json buildstats-out/build.buildstats.json '.images[0].symbols | .rows > 1 and .unreferenced == null'
}

test_link_time_work_belongs_to_the_image() {
    use_fixture small
    local modes=("-flto" "-flto -flto-partition=none" "-flto -ffat-lto-objects") linker checks
    [[ $FAMILY == gcc ]] || modes=("-flto" "-flto=thin")
    for mode in "${modes[@]}"; do
        rm -rf buildstats-out ./*.o
        # shellcheck disable=SC2086 # several flags
        record -- "$CC" -O2 $mode -fsanitize=signed-integer-overflow -c main.c used.c
        linker=()
        [[ $FAMILY == gcc ]] || linker=(-fuse-ld=lld)
        # shellcheck disable=SC2086
        assert_same_build program "$CC" -O2 $mode -fsanitize=signed-integer-overflow "${linker[@]}" main.o used.o -o program
        table passes buildstats-out --image program >passes.json
        assert_json passes.json 'any(.family == "register_allocation")' --arg mode "$mode"
        checks=$(for name in main used; do objdump -d --disassemble="$name" program; done | grep -c 'call.*handle_mul_overflow')
        assert_equal "1 $checks 2" "$(metric total_integer_exact_overflow_after_parse_canonicalization) $(metric total_integer_exact_overflow_after_high_tier) $(metric coverage.recorded_objects)" "with $mode"
        table symbols >symbols.json
        assert_json symbols.json 'any(.name == "main" and .unit == "main.c")'
    done
    [[ $FAMILY == clang ]] || return 0
    record -- "$CC" -O0 -flto=thin -fuse-ld=lld -fsanitize=signed-integer-overflow main.o used.o -o program
    assert_equal null "$(metric total_integer_exact_overflow_after_high_tier)"
    record -- "$CC" -O2 -flto -fuse-ld=bfd -fsanitize=signed-integer-overflow main.o used.o -o program
    table checks >checks.json
    assert_json checks.json 'any(.name == "integer_exact_overflow" and .state == "LTO not recorded" and .after_lowering == 1)'
}

test_an_lto_link_of_unrecorded_objects_still_gets_a_report() {
    use_fixture small
    # shellcheck disable=SC2046 # several flags
    "$CC" -O2 -flto -c main.c used.c && record -- "$CC" -O2 -flto $([[ $FAMILY == gcc ]] || linker_flags lld) main.o used.o -o program
    assert_equal 2 "$(metric coverage.unrecorded_objects)"
    [[ ! -e buildstats-out/program-build-output-stats.json ]]
}

test_a_program_called_ld_is_not_a_linker() {
    echo 'int main(int count, char **words) { return count == 3 && words ? 0 : 1; }' >tool.c
    "$CC" tool.c -o ld
    cp ld as
    record -- sh -c './ld -o tool.c && ./as -o tool.c'
    mkdir directory && echo @loop >loop
    record -- ./as @directory @loop
    assert_json buildstats-out/build.buildstats.json '.images == [] and .units == []'
}

run_tests "$@"
