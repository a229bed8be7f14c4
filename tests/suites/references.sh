#!/bin/bash
# Why each symbol is in an image, against relinks and the linkers' own answers; and flash and RAM.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

ARM=(arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -g -ffunction-sections -fdata-sections)
ARM_LINK=(-T board.ld -nostartfiles --specs=nosys.specs "-Wl,--gc-sections" -lm)

# build_firmware OUTPUT_DIRECTORY [FLAG...]; this compiler has no adapter, which is a warning
build_firmware() {
    need arm-none-eabi-gcc
    [[ -e board.c ]] || use_fixture firmware
    "${ARM[@]}" -c board.c "${@:2}"
    buildstats run --out "$1" -- "${ARM[@]}" board.o "${@:2}" "${ARM_LINK[@]}" -o board.elf >printed 2>console
}

# get_chain NAME [INPUT]
get_chain() {
    buildstats why "$1" "${2:-buildstats-out}" --format json | jq -r '[.tables.chain[].name] | join(" ")'
}

# get_retained NAME [INPUT]
get_retained() {
    table symbols "${2:-buildstats-out}" | jq --arg name "$1" '.[] | select(.name == $name) | .retained_bytes'
}

# assert_near EXPECTED ACTUAL WHAT; within 5% or 64 bytes
assert_near() {
    local difference=$(($1 > $2 ? $1 - $2 : $2 - $1))
    ((difference <= 64 || difference * 20 <= $1)) || fail "$3: expected $1, got $2"
}

write_library() {
    echo 'const char table[5000] = {1}; int look_up(int index) { return table[index]; }' >table.c
    printf 'int look_up(int), get_shared(int);\nint decode(int code) { return look_up(code) + get_shared(code); }\n' >decode.c
    echo 'const char shared[3000] = {1}; int get_shared(int index) { return shared[index]; }' >shared.c
    printf 'int decode(int), get_shared(int);\nint main(int count, char **) {\n  int sum = get_shared(count);\n#ifndef PLAIN\n  sum += decode(count);\n#endif\n  return sum;\n}\n' |
        sed 's/char \*\*/& arguments/' >main.c
    "$CC" -O1 -g -ffunction-sections -fdata-sections -c table.c decode.c shared.c main.c
    ar rc libcodec.a table.o decode.o shared.o
}

test_retained_size_is_what_a_relink_frees_under_every_linker() {
    need ld.lld-22 mold
    write_library
    "$CC" -O1 -DPLAIN -c main.c -o plain.o
    for linker in bfd gold lld mold; do
        for option in --gc-sections --no-gc-sections; do
            local link=("$CC" -B/usr/lib/llvm-22/bin "-fuse-ld=$linker" "-Wl,$option" -o program)
            record --out plain -- "${link[@]}" plain.o libcodec.a
            record -- "${link[@]}" main.o libcodec.a
            assert_near $(($(metric memory.flash_bytes) - $(metric memory.flash_bytes plain))) "$(get_retained decode)" "$linker $option"
            assert_equal "main decode look_up table" "$(get_chain table | sed 's/^__libc[a-z_]* //; s/^_start //')" "$linker $option"
        done
    done
    assert_json <(table archives) '.[] | select(.name == "libcodec.a") | .retained_bytes > 8000 and .retained_bytes < 8300'
    assert_equal "decode look_up" "$(get_chain 'libcodec.a(table.o)' | cut -d' ' -f3-)"
}

test_retained_sizes_in_newlib_are_what_a_relink_frees() {
    build_firmware plain
    local call
    for call in 'strtod(queue,0)' 'strtol(queue,0,0)' 'pow(output,output)' 'sin(output)' 'atan2(output,output)' 'exp(output)' 'rand()' 'strspn(queue,queue+9)'; do
        build_firmware out "-DCALL=$call"
        assert_near $(($(metric memory.flash_bytes out) - $(metric memory.flash_bytes plain))) "$(get_retained "${call%%(*}" out)" "$call"
    done
}

test_a_chain_is_made_of_relocations_and_has_its_source_line() {
    build_firmware out '-DCALL=strtod(queue,0)'
    buildstats why _malloc_r out --format json >why.json
    assert_json why.json '.tables.chain | .[0].name == "handle_command" and .[1].name == "strtod" and .[1].location == "board.c:16"'
    arm-none-eabi-objdump -d board.elf >code
    jq -r '.tables.chain | [.[:-1], .[1:]] | transpose[] | "\(.[0].name) \(.[1].name)"' why.json >calls
    while read -r caller callee; do
        sed -n "/<$caller>:/,/^\$/p" code | grep -F "<$callee>" >/dev/null || fail "$caller does not call $callee"
    done <calls
    assert_equal "vectors handle_tick" "$(get_chain handle_tick out)"
    # A stored report needs no other file, and a redacted one has no name.
    cp out/build.buildstats.json stored.json
    rm -r out board.*
    assert_equal "$(jq -c .tables why.json)" "$(buildstats why _malloc_r stored.json --format json | jq -c .tables)"
    buildstats export jfr stored.json --redact -o redacted.jfr
    buildstats report redacted.jfr --top 0 >redacted.txt
    assert_lacks redacted.txt SRAM
}

test_members_are_loaded_for_the_reasons_that_lld_gives() {
    need ld.lld-22
    write_library
    record -- "$CC" -B/usr/lib/llvm-22/bin -fuse-ld=lld -Wl,--why-extract=reasons main.o libcodec.a -o program
    grep libcodec reasons | grep -v shared.o >members
    assert_equal 2 "$(wc -l <members)"
    while IFS=$'\t' read -r referrer member symbol; do
        buildstats why "$member" buildstats-out --format json >why.json
        assert_json why.json '.tables.chain | .[-1].name == $symbol and .[-2].unit == $referrer' --arg symbol "$symbol" --arg referrer "$referrer"
    done <members
}

test_the_symbols_that_have_a_chain_are_those_that_lld_finds_live() {
    need ld.lld-22
    use_example
    local symbol
    "$CXX" -O1 -ffunction-sections -fdata-sections -c main.cpp shape.cpp
    "$CC" -O1 -ffunction-sections -fdata-sections -c checksum.c unused.c
    local link=("$CXX" -B/usr/lib/llvm-22/bin -fuse-ld=lld "-Wl,--gc-sections" ./*.o -o program)
    "${link[@]}" -Wl,--no-demangle,--why-live='*' >live
    record -- "${link[@]}"
    nm -S --defined-only ./*.o | awk 'NF == 4 && $3 ~ /[TDRV]/ { print $4 }' | sort -u >defined
    (($(wc -l <defined) > 8)) || fail "the example defines too few symbols"
    while read -r symbol; do
        if grep -qE "^live symbol: .*:\($symbol\)" live; then
            buildstats why "$symbol" buildstats-out --format json >why.json
            assert_json why.json '.tables.chain | .[0].keeper != "script" and (.[1:] | all(.keeper == "reference"))'
        else
            assert_status 2 buildstats why "$symbol" buildstats-out
        fi
    done <defined
}

test_wrapped_weak_and_exported_symbols() {
    write_library
    echo 'int __real_decode(int); int __wrap_decode(int code) { return __real_decode(code) + 1; }' >wrap.c
    echo '__attribute__((weak)) int look_up(int); int probe(void) { return look_up ? look_up(1) : 0; }' >weak.c
    "$CC" -c wrap.c weak.c
    record -- "$CC" main.o wrap.o libcodec.a -Wl,--wrap=decode -o program
    assert_equal "main __wrap_decode decode" "$(get_chain decode | cut -d' ' -f2-)"
    record -- "$CC" main.o weak.o libcodec.a -o program
    (($(get_retained decode) > 5000)) || fail "a weak reference does not load a member"
    record -- "$CC" main.o libcodec.a -Wl,--gc-sections,--export-dynamic-symbol=look_up -o program
    (($(get_retained decode) < 200)) || fail "an exported symbol stays"
}

test_temporary_objects_are_read_during_the_link() {
    write_library
    record -- "$CC" -O1 main.c decode.c table.c shared.c -o program
    assert_equal "decode look_up table" "$(get_chain table | cut -d' ' -f3-)"
    }

test_references_under_link_time_optimization() {
    need clang-22 ld.lld-22 mold
    write_library
    sed -i 's/int \(decode\|look_up\)(int [a-z]/__attribute__((noinline)) &/' decode.c table.c
    "$CC" -O1 -c shared.c
    ar rc libshared.a shared.o
    local setup
    for setup in "$CC -flto -fuse-ld="{bfd,gold,mold} "$CC -flto -flto-partition=max" "clang-22 -flto"{,=thin}" -fuse-ld="{lld,bfd}; do
        read -ra compiler <<<"$setup -O1 -g -ffunction-sections -fdata-sections"
        record -- "${compiler[@]}" -c main.c decode.c table.c
        assert_same_build program "${compiler[@]}" -Wl,--gc-sections main.o decode.o table.o libshared.a -o program
        assert_equal "main decode look_up table" "$(get_chain table | sed 's/^_start //; s/\.[a-z_]*\.[0-9]*//g')" "$setup"
        assert_near 5100 "$(table symbols | jq '.[] | select(.name | startswith("decode")) | .retained_bytes')" "$setup"
        buildstats why get_shared buildstats-out >why.txt
        assert_contains why.txt "the one above refers to it"
        assert_equal "" "$(find buildstats-out -name '.lto-*')"
    done
    # A cache supplies objects that no code generator wrote.
    for _ in 1 2; do
        record -- clang-22 -flto=thin -fuse-ld=lld -Wl,--thinlto-cache-dir=cache main.o decode.o table.o libshared.a -o program
    done
    assert_status 2 buildstats why main buildstats-out
    assert_contains stderr "the references in program are not known"
    assert_equal '""' "$(get_retained main)"
}

test_strings_constants_and_unwind_entries_belong_to_their_units() {
    need ld.lld-22 mold
    printf 'const char *get_text(void) { return "%s"; } const char *get_other(void) { return "%s"; }\n' "$(seq -s, 1000)" "$(seq -s. 300)" >text.c
    printf 'const char *get_text(void), *get_other(void); int puts(const char *); int main(void) { return puts("%s") + puts(get_text()) + puts(get_other()); }\n' "$(seq -s. 300)" >main.c
    for linker in bfd gold lld mold; do
        record -- sh -c "$CC -O2 -c text.c main.c && $CC -B/usr/lib/llvm-22/bin -fuse-ld=$linker text.o main.o -o program"
        table unit_sizes >rows
        # The linker merges the string that both have. The first string of a section may follow other data.
        assert_near $(($(seq -s, 1000 | wc -c) + $(seq -s. 300 | wc -c))) "$(jq '.[] | select(.name == "text.c") | .data_bytes' rows)" "$linker"
        assert_json rows '.[] | select(.name == "main.c") | .data_bytes == "" and .bytes > .code_bytes'
        assert_json rows 'map(.bytes) | add == $size' --argjson size "$(stat -c %s program)"
    done
    # A baseline that lacks the owners shows no change in a unit.
    jq 'del(.images[].contributions)' "$(opened buildstats-out/build.buildstats.json)" >old.json
    buildstats diff old.json buildstats-out --format json >diff.json
    assert_json diff.json '.causes[] | select(.kind == "units") | .rows == []'
}

test_the_advice_to_collect_sections_is_what_a_relink_frees() {
    # `unused` and `helper` refer to each other, and a jump table refers to the code of `main`.
    cat >main.c <<'END'
int unused_table[2000] = {1}, used_table[3000] = {1};
int helper(int);
__attribute__((noinline)) int unused(int x) { return x ? helper(x - 1) * 3 : unused_table[x]; }
__attribute__((noinline)) int helper(int x) { return unused(x) * unused_table[x]; }
int main(int count, char **arguments) {
    switch (count) { case 1: return *arguments[0]; case 2: return used_table[count]; case 3: return count * *arguments[1]; case 4: return 9; case 5: return *arguments[2]; }
    return 0;
}
END
    record --out collected -- sh -c "$CC -O1 -ffunction-sections -fdata-sections -c main.c && $CC -Wl,--gc-sections main.o -o program"
    record -- sh -c "$CC -O1 -c main.c && $CC main.o -o program"
    assert_near $(($(metric memory.flash_bytes) - $(metric memory.flash_bytes collected))) "$(table advice | jq '.[] | select(.kind == "gc_sections") | .bytes')" saving
}

test_checks_in_discarded_functions_do_not_count() {
    echo 'int unused(int x) { return x + 1; } int main(int count, char **arguments) { return count * count; }' >main.c
    local flags="-O2 -ffunction-sections -fsanitize=signed-integer-overflow" option expected=2
    for option in --no-gc-sections --gc-sections; do
        record -- sh -c "$CC $flags -c main.c && $CC $flags -Wl,$option main.o -o program"
        assert_equal "[$expected]" "$(buildstats export metrics buildstats-out | jq -c '[to_entries[] | select((.key | test("overflow.*after_high_tier")) and .value > 0) | .value]')" "$option"
        assert_equal "$expected" "$(table sites buildstats-out --image program | jq 'map(select(.outcome == "survived")) | length')" "$option"
        expected=1
    done
}

test_causes_add_up_to_the_net_change() {
    write_arrays() {
        for index in 1 2 3 4; do echo "char shrinks${index}[$1] = {1};"; done
        for index in $(seq 40); do echo "char grows${index}[$2] = {1};"; done
        echo 'int main(void) { return 0; }'
    }
    write_arrays 2048 32 >main.c
    record --out old -- "$CC" main.c -o program
    write_arrays 1024 544 >main.c
    record --out new -- "$CC" main.c -o program
    buildstats diff old new | grep '^  symbol ' >rows
    assert_equal "grows1 grows10 grows11 shrinks1 shrinks2 shrinks3 [38" "$(awk '{ print $2 }' rows | xargs)"
    assert_contains rows "+17.5 KiB"
}

test_statics_of_one_name_are_told_apart() {
    echo 'static __attribute__((noinline)) int step(int x) { return x * 3; } int first(int x) { return step(x); }' >a.c
    echo 'static __attribute__((noinline)) int step(int x) { return x * 5; } int first(int); int main(int x, char **y) { return step(x) + first(x); }' >b.c
    record -- sh -c "$CC -ffunction-sections -c a.c b.c && $CC a.o b.o -o program"
    assert_status 2 buildstats why step buildstats-out
    assert_contains stderr a.c:step
    assert_equal "main first step" "$(get_chain a.c:step | cut -d' ' -f2-)"
}

# The linker's table, as "NAME USED CAPACITY" in bytes.
read_memory_usage() {
    awk '/%$/ && /:/ { sub(":", "", $1); print $1, $2 * ($3 == "KB" ? 1024 : 1), $4 * ($5 == "KB" ? 1024 : 1) }' "$1"
}

test_regions_are_the_linkers_own() {
    need ld.lld-22
    build_firmware out
    assert_equal "" "$(<printed)" "the link's standard output"
    assert_contains console "of flash and"
    local library option
    library=$("${ARM[@]}" -print-libgcc-file-name)
    for linker in arm-none-eabi-ld ld.lld-22; do
        local link=("$linker" -T board.ld --gc-sections board.o "$library" -o board.elf)
        "${link[@]}" --print-memory-usage >expected
        for option in --print-memory-usage -O1; do
            record -- "${link[@]}" "$option" >actual
            cmp actual "$([[ $option == -O1 ]] && echo /dev/null || echo expected)"
            assert_equal "$(read_memory_usage expected)" "$(table regions | jq -r '.[] | "\(.name) \(.bytes) \(.capacity_bytes)"')" "$linker"
        done
        read -r text data bss _ < <(arm-none-eabi-size board.elf | tail -n 1)
        assert_equal "$((text + data)) $((data + bss)) $data" "$(metric memory.flash_bytes) $(metric memory.ram_bytes) $(metric sections.data.bytes)"
    done
}

test_the_gate_names_the_region_and_the_reference() {
    build_firmware old
    build_firmware ram -DQUEUE_LENGTH=12000
    assert_status 1 buildstats check ram --baseline old --format json
    assert_json stdout '[.limits[] | select(.cause // "" | startswith("symbol queue")) | .name] | index("regions.SRAM.bytes") and index("memory.ram_bytes")'
    assert_status 0 buildstats check ram --limit 'regions.sram.bytes<=16KiB' --limit 'sections.bss.bytes<=12KiB'
    assert_status 2 buildstats check ram --limit 'regions.DRAM.bytes<=16KiB'
    build_firmware flash '-DCALL=strtod(queue,0)'
    assert_status 1 buildstats check flash --baseline old --limit 'regions.ROM.bytes<=+1KiB' --format json
    assert_json stdout '.limits[0].cause | startswith("handle_command (board.c:16) now uses strtod +")'
    buildstats diff flash old --format json >diff.json
    assert_valid diff diff.json
    assert_contains diff.json "no longer uses strtod"
}

test_firmware_without_an_adapter_is_gated_by_its_sizes() {
    use_fixture firmware
    buildstats run --out old -- "${ARM[@]}" board.c "${ARM_LINK[@]}" -o board.elf 2>console
    buildstats run --out new -- "${ARM[@]}" -g3 board.c "${ARM_LINK[@]}" -o board.elf 2>console
    assert_status 0 buildstats check new --baseline old
    assert_contains stdout "Only sizes were checked"
}

test_a_link_that_overflows_shows_what_grew() {
    build_firmware old
    local flags=('-DCALL=pow(output,output)' "-Wl,--defsym=rom_length=4096")
    build_firmware fits "${flags[0]}"
    assert_status 1 build_firmware new "${flags[@]}"
    local excess
    excess=$(sed -n 's/.*overflowed by \([0-9]*\) bytes.*/\1/p' console)
    assert_json <(table regions new) '.[0].headroom_bytes == -$excess' --argjson excess "$excess"
    assert_equal "null" "$(metric memory.flash_bytes new)"
    assert_equal "$(table symbols fits | jq -c 'map(select(.count != "" and .code_bytes != "" and .bytes > 0) | [.name, .bytes]) | sort')" \
        "$(table symbols new | jq -c 'map(select(.count != "" and .code_bytes != "" and .bytes > 0) | [.name, .bytes]) | sort')" "the symbols that the link would have kept"
    buildstats diff old new >diff.txt
    assert_contains diff.txt "ROM is over by"
    assert_contains diff.txt "now uses pow"
    assert_lacks diff.txt gone
    buildstats run --out new -- true 2>console
    assert_lacks console "does not fit"
}

test_a_failed_build_does_not_read_as_a_smaller_one() {
    write_library
    record --out old -- sh -c "$CC -c main.c && $CC main.o libcodec.a -o program"
    assert_status 1 buildstats run --out new -- sh -c "$CC -c main.c && $CC main.o -o program"
    buildstats diff old new --format json >diff.json
    assert_json diff.json '[.causes[] | select(.measure == "bytes")] == []'
}

test_shared_libraries_that_come_and_go_are_named() {
    echo 'double cos(double); int main(int count, char **arguments) { return CALL; }' >main.c
    record --out old -- "$CC" -DCALL=0 main.c -o program
    record --out new -- "$CC" '-DCALL=cos(count)' main.c -lm -o program
    buildstats diff old new >forward
    assert_contains forward "program now loads libm.so.6."
    buildstats check old/build.buildstats.json --baseline new >backward
    assert_contains backward "program no longer loads libm.so.6."
}

test_a_static_library_is_an_input_by_member() {
    write_library
    cp libcodec.a old.a
    sed -i s/5000/9000/ table.c
    "$CC" -O1 -c table.c
    ar r libcodec.a table.o
    assert_equal "$(size libcodec.a | awk 'NR > 1 { print $6 }' | sort | xargs)" \
        "$(table symbols libcodec.a | jq -r '.[] | select(.code_bytes != "" and (.name | endswith(".o]"))) | .name[1:-1]' | sort | xargs)"
    buildstats diff old.a libcodec.a --format json >diff.json
    assert_json diff.json '[.causes[].rows[] | select(.name | contains("table.o")) | .change] | any(. >= 4000 and . < 4020)'
    "$CC" main.o libcodec.a -o program
    buildstats diff libcodec.a program >/dev/null
    ar rcT thin.a table.o
    assert_status 2 buildstats report thin.a
    assert_contains stderr "thin archive"
}

test_a_variable_behind_a_section_anchor_is_not_unreferenced() {
    need aarch64-linux-gnu-gcc-12
    echo 'int totals[900] = {1}; int main(int count, char **arguments) { return totals[count]++; }' >main.c
    record -- sh -c 'aarch64-linux-gnu-gcc-12 -O2 -c main.c && aarch64-linux-gnu-gcc-12 main.o -o program'
    assert_json <(table advice) 'map(select(.kind == "gc_sections")) == []'
}

test_a_function_is_found_without_its_abi_tag() {
    printf '#include <string>\nnamespace app { [[gnu::noinline]] std::string get_name(int count) { return std::string(count, 65); } }\nint main(int count, char **) { return app::get_name(count).size(); }\n' >main.cpp
    record -- "$CXX" -O1 main.cpp -o program
    local name
    for name in app::get_name 'app::get_name(int)' 'get_name[abi:cxx11]' 'app::get_name[abi:cxx11](int)'; do
        buildstats why "$name" buildstats-out --format json >why.json
        assert_json why.json '.tables.chain[-1].name == "app::get_name[abi:cxx11](int)"'
    done
}

run_tests "$@"
