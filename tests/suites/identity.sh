#!/bin/bash
# Things that share a name are told apart, and a thing that moved is still itself.
# shellcheck disable=SC2016 # jq and the scripts have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# get_unit_bytes COLUMN; prints "SOURCE=BYTES" for each unit that has some, sorted
get_unit_bytes() {
    table unit_sizes | jq -r --arg column "$1" '[.[] | select((.name | endswith(".c")) and (.[$column] | numbers) > 0) | "\(.name)=\(.[$column])"] | sort | join(" ")'
}

test_static_arrays_of_one_name_have_a_row_each() {
    echo 'static char queue[100] = {1}; char *get_input(void) { return queue; }' >input.c
    echo 'static char queue[900] = {1}; char *get_output(void) { return queue; }' >output.c
    record --out old -- "$CC" -fPIC -shared input.c output.c -o libqueues.so
    assert_json <(table symbols old) '[.[] | select(.name == "queue") | [.unit, .bytes]] == [["output.c", 900], ["input.c", 100]]'
    sed -i 's/100/300/' input.c
    record --out new -- "$CC" -fPIC -shared input.c output.c -o libqueues.so
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '[.causes[] | select(.kind == "symbols") | .rows[] | select(.name == "queue") | [.old, .new]] == [[100, 300]]'
}

test_a_surviving_static_belongs_to_the_unit_that_survived() {
    need ld.lld ld.gold mold
    for name in left right; do
        mkdir "$name"
        echo "static char state[512] = {1}; char *get_$name(void) { return state; }" >"$name/port.c"
    done
    echo 'char *get_right(void); int main(void) { return *get_right(); }' >main.c
    for linker in bfd gold lld mold; do
        record -- "$CC" -fuse-ld="$linker" -ffunction-sections -fdata-sections -Wl,--gc-sections main.c left/port.c right/port.c -o app
        assert_equal right/port.c=512 "$(get_unit_bytes data_bytes)" "the data under $linker"
    done
}

test_a_static_of_an_object_without_a_file_symbol_is_not_its_global_namesakes() {
    printf '.data\n.type limits,@object\n.size limits,64\nlimits: .zero 64\n.section .note.GNU-stack,"",@progbits\n' >limits.s
    echo 'char limits[8] = {1}; int main(void) { return *limits; }' >main.c
    record -- "$CC" main.c limits.s -o app
    assert_equal main.c=8 "$(get_unit_bytes data_bytes)"
}

test_data_has_an_owner_under_lto() {
    need clang-22 ld.lld
    echo 'const short glyphs[700] = {3, 4};' >glyphs.c
    echo 'extern const short glyphs[700]; int main(int count, char **values) { return glyphs[count]; }' >main.c
    for compiler in "$CC" "clang-22 -fuse-ld=lld"; do
        record -- sh -ec '$0 -w -O1 -flto -c main.c glyphs.c; $0 -O1 -flto main.o glyphs.o -o app' "$compiler"
        assert_equal glyphs.c=1400 "$(get_unit_bytes data_bytes)" "the data under $compiler"
    done
}

test_folded_code_stays_with_the_earlier_input() {
    need ld.lld
    echo 'int get_z(int value) { return value * 31 / 7; }' >z.c
    echo 'int get_a(int value) { return value * 31 / 7; }' >a.c
    record -- "$CC" -O1 -fPIC -shared -fno-semantic-interposition -ffunction-sections -fuse-ld=lld -Wl,--icf=all,-Bsymbolic z.c a.c -o libfolded.so
    assert_equal 1 "$(nm libfolded.so | awk '/ get_/ { print $1 }' | sort -u | wc -l)" "the distinct addresses"
    [[ $(get_unit_bytes code_bytes) == z.c=+([0-9]) ]]
}

test_each_programs_main_is_a_function_of_its_own() {
    need clang-22
    for name in first second; do printf '#include <assert.h>\nint main(int count, char **values) { assert(count); }\n' >"$name.c"; done
    for compiler in "$CC" clang-22; do
        rm -rf buildstats-out
        record -- sh -ec '$0 -O2 first.c -o first; $0 -O2 second.c -o second; $0 -O2 second.c -o again' "$compiler"
        assert_equal 2 "$(metric total_assertion_error_nullary_after_high_tier)" "the assertions under $compiler"
    done
}

test_calls_that_only_moved_lose_nothing() {
    local types='struct Node { virtual int get_size(); }; struct Leaf final : Node { int get_size() override; };'
    printf '%s\nvoid visit(Node *node, Leaf *leaf) {\nleaf->get_size();\nnode->get_size();\n}\n' "$types" >visit.cc
    record --out old -- "$CXX" -O2 -c visit.cc
    sed -i '3{h;d};4G' visit.cc
    record --out moved -- "$CXX" -O2 -c visit.cc
    assert_status 0 buildstats check moved --baseline old
    sed -i 's/ final//' visit.cc
    record --out lost -- "$CXX" -O2 -c visit.cc
    assert_status 1 buildstats check lost --baseline old
    assert_contains stdout virtual_calls.lost
}

test_constants_in_a_section_of_code_are_not_functions() {
    echo 'SECTIONS { .text : { *(.text*) *(.rodata*) } }' >merged.ld
    echo 'const int first[4] = {1}, second[4] = {2}; void start(void) {}' >start.c
    "$CC" -nostdlib -static -T merged.ld -Wl,-e,start start.c -o image
    assert_equal "$(readelf -sW image | grep -c ' FUNC ')" "$(metric image_details.code_area.compilation_units image)"
}

test_rust_symbols_are_demangled() {
    local symbols=('_ZN43_$LT$io..File$u20$as$u20$io..Reader$GT$$RF$4read17h0123456789abcdefE' _RNvNtCs1234_5codec5frame6decode)
    for size in 8 800; do
        for symbol in "${symbols[@]}"; do printf '.globl "%s"\n.size "%s",%d\n"%s": .zero %d\n' "$symbol"{,} "$size" "$symbol" "$size"; done | as -o "$size.o"
    done
    buildstats diff 8.o 800.o --format json -o diff.json
    assert_json diff.json '[.causes[] | select(.kind == "symbols") | .rows[].name] | sort == ["<io::File as io::Reader>&::read", "codec::frame::decode"]'
}

test_a_static_keeps_its_unit_under_lto_with_equal_file_names() {
    need clang-22 ld.lld
    local name size compiler
    for name in left:300 right:900; do
        size=${name#*:} name=${name%:*}
        mkdir "$name"
        echo "static volatile char table[$size] = {1};
            __attribute__((noinline)) static int look_up(int index) { return table[index] * $size; }
            int get_$name(int index) { return look_up(index); }" >"$name/port.c"
    done
    echo 'int get_left(int), get_right(int); int main(int count, char **values) { return get_left(count) + get_right(count); }' >main.c
    for compiler in "$CC -flto" "$CC -flto -flto-partition=max" "clang-22 -flto -fuse-ld=lld" "clang-22 -flto=thin -fuse-ld=lld"; do
        record -- sh -ec 'for source in main left/port right/port; do $0 -w -O1 -c $source.c -o $source.o; done
            $0 -O1 main.o right/port.o left/port.o -o app' "$compiler"
        assert_equal 'left/port.c=300 right/port.c=900' "$(get_unit_bytes data_bytes)" "the data under $compiler"
        assert_json <(table symbols) '[.[] | select(.name | startswith("look_up")) | .unit] | sort == ["left/port.c", "right/port.c"]'
    done
}

test_aliases_and_folded_functions_have_rows_without_bytes() {
    need ld.lld
    echo 'int scale(int value) { return value * 31 / 7; } int resize(int) __attribute__((alias("scale")));' >scale.c
    echo 'int zoom(int value) { return value * 31 / 7; }' >zoom.c
    local build=("$CC" -O1 -fPIC -shared -fno-semantic-interposition -ffunction-sections -fuse-ld=lld -Xlinker -Bsymbolic scale.c zoom.c -o libscale.so)
    record --out apart -- "${build[@]}"
    record --out folded -- "${build[@]}" -Wl,--icf=all
    table symbols folded | jq '[.[] | select(.name | IN("scale", "resize", "zoom"))]' >rows
    assert_json rows '(map(.sharing) | sort == ["", "alias", "folded"]) and (map(.bytes) | add == $size)' \
        --argjson size "$(readelf -sW libscale.so | awk '$8 == "scale" { print $3; exit }')"
    assert_json rows '.[] | select(.name == "zoom") | .unit == "zoom.c" and .sharing == "folded" and (.shared_with | IN("scale", "resize"))'
    buildstats diff apart folded >diff.txt
    assert_contains diff.txt 'now folded into'
}

test_a_header_is_one_file_through_symlinks() {
    need clang-22
    mkdir -p vendor/include vendor/source
    ln -s vendor/include include
    ln -s vendor/source source
    printf '#include <vector>\ninline int count_items() { return std::vector<int>(3).size(); }\n' >vendor/include/items.h
    echo '#include "vendor/include/items.h"' >direct.cc
    echo '#include "include/items.h"' >linked.cc
    echo '#include "source/../include/items.h"' >parent.cc
    for compiler in "$CXX" clang++-22; do
        record --threshold 0 -- "$compiler" -c direct.cc linked.cc parent.cc
        assert_json <(table headers) '[.[] | select(.name | endswith("items.h")) | [.name, .units]] == [["vendor/include/items.h", 3]]'
    done
}

test_a_new_lambda_does_not_renumber_the_others() {
    need clang-22
    local compiler
    for compiler in "$CXX" clang++-22; do
        cat >handlers.cc <<'END'
struct Node { virtual int get_size(); };
using Handler = int (*)(Node *, int);
void add(Handler);
void add_handlers() {
    add([](Node *, int value) { return value * 3; });
    add([](Node *node, int value) { int sum = 0; while (value--) sum += node->get_size() / (value + 7); return sum; });
}
END
        record --out old -- "$compiler" -O1 -fPIC -shared handlers.cc -o libhandlers.so
        sed -i '4a\    add([](Node *, int) { return 1; });' handlers.cc
        record --out new -- "$compiler" -O1 -fPIC -shared handlers.cc -o libhandlers.so
        buildstats diff old new --format json -o diff.json
        assert_json diff.json '[.causes[] | select(.kind == "symbols") | .rows[] | select(.name | test("lambda|\\$_"))] | length == 1 and .[0].new < 16'
        assert_json diff.json '.sites == []'
    done
}

test_a_renamed_source_is_the_same_unit() {
    printf 'struct Node { virtual int get_size(); };\nint measure(Node *node) { return node->get_size() + 1; }\nchar pool[5000] = {1};\n' >before.cc
    record --out old -- "$CXX" -O2 -fPIC -shared before.cc -o libnode.so
    mv before.cc after.cc
    sed -i 's/5000/5400/' after.cc
    record --out new -- "$CXX" -O2 -fPIC -shared after.cc -o libnode.so
    buildstats diff old new --format json -o diff.json
    assert_json diff.json '.sites == [] and ([.causes[] | select(.kind == "units") | .rows[] | select(.name | contains(".cc")) | .new - .old] == [400])'
}

test_a_weak_default_and_its_override_are_not_duplicates() {
    echo '__attribute__((weak)) int get_tick(void) { return 1; }' >default.c
    echo 'int get_tick(void) { return 2; } int main(void) { return get_tick(); }' >board.c
    record --threshold 0 -- "$CC" -O1 default.c board.c -o app
    assert_json <(table duplicates) '. == []'
}

test_cxx20_symbols_are_demangled() {
    need clang-22 llvm-cxxfilt-22
    cat >concepts.cc <<'END'
template <class T> concept Sized = sizeof(T) > 1;
template <Sized T> requires(sizeof(T) < 9) int get_width(T value) { return sizeof value; }
template <auto N> int get_constant() { return N; }
int use() { return get_width(1) + get_constant<3>() + []<class T>(T value) { return value; }(2); }
END
    clang++-22 -std=c++20 -c concepts.cc
    table symbols concepts.o >rows
    assert_json rows '[.[].name | select(startswith("[") | not)] | length == 4 and all(startswith("_Z") | not)'
    assert_json rows 'any(.name == $name)' --arg name "$(nm -j concepts.o | grep get_width | llvm-cxxfilt-22)"
}

test_a_path_may_hold_the_characters_that_escape_bytes() {
    local directory
    for directory in $'private\xee\xbe\x80' $'latin\x80'; do
        mkdir "$directory"
        echo 'char pool[77] = {1}; int main(void) { return *pool; }' >"$directory/main.c"
        (cd "$directory" && record -- "$CC" main.c -o app && assert_equal main.c=77 "$(get_unit_bytes data_bytes)")
        assert_status 0 buildstats report "$directory/app"
    done
}

test_an_unknown_or_oversized_stored_value_is_refused() {
    local start='{"format":"buildstats","version":3,"names":["later"],"images":[],"units":[{"source":"a.c",'
    echo "$start"'"spans":{"rows":1,"kind":[1]}}]}' >kind.json
    assert_status 2 buildstats report kind.json
    assert_contains stderr '"kind" holds the unknown value "later"'
    echo "$start"'"spans":{"rows":1,"changed":[256]}}]}' >changed.json
    assert_status 2 buildstats report changed.json
    assert_contains stderr '"changed" holds 256'
}

run_tests "$@"
