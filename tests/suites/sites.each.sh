#!/bin/bash
# Virtual calls and runtime checks. What each should be is read from the machine code.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

compile() {
    local driver=$CC
    [[ $1 == *.c ]] || driver=$CXX
    "$driver" "${@:2}" -c "$1" -o unit.o
    mv unit.o plain.o
    "$driver" "${@:2}" -fplugin="$(buildstats path)" -c "$1" -o unit.o
    cmp plain.o unit.o
    table sites unit.o.buildstats.json >sites.json
    buildstats export statistics unit.o.buildstats.json >counts.json
}

line_of() {
    grep -n -- "// $2\$" "$1" | cut -d: -f1
}

# A method shows as a call to it, or, where it is inlined, as the 3 that it adds.
outcome_in_machine_code() {
    local code
    code=$(objdump -dr --disassemble="$1" unit.o)
    if grep -qE '(call|jmp) +\*' <<<"$code"; then
        if grep -q 'R_X86_64.*4workEv' <<<"$code"; then echo guarded; else echo virtual; fi
    elif grep -q 'R_X86_64.*4workEv' <<<"$code"; then
        echo direct
    else
        echo vanished
    fi
}

test_each_virtual_call_has_the_outcome_that_the_code_shows() {
    use_fixture sites
    local function expected seen=""
    for flags in "-O0" "-O2" "-O2 -g"; do
        # shellcheck disable=SC2086 # several flags
        compile calls.cpp $flags -ffunction-sections
        for function in call_unknown call_final call_known_type call_inlined_copy call_guessable call_dead; do
            expected=$(outcome_in_machine_code "$function")
            # The language settles this one, so it is direct even without the optimizer.
            [[ $function != call_final || $expected != direct ]] || expected=bound
            assert_equal "$expected" "$(jq -r --argjson line "$(line_of calls.cpp "$function")" \
                '[.[] | select(.kind == "virtual_call" and .file == "calls.cpp" and .line == $line).outcome] | join(" ")' sites.json)" "$function at $flags"
            seen+=" $expected"
        done
        assert_equal "$(jq '[.[] | select(.outcome == "direct" or .outcome == "guarded")] | length' sites.json)" "$(jq .total_devirtualized_invokes counts.json)"
    done
    for expected in bound direct virtual vanished; do
        [[ $seen == *$expected* ]] || fail "the fixture never gave a $expected site"
    done
    [[ $FAMILY == clang || $seen == *guarded* ]] || fail "the fixture never gave a guarded site"
}

test_a_site_that_is_direct_in_one_copy_only_is_partial() {
    cat >copies.cpp <<'END'
struct base { virtual int work(); };
struct derived : base { int work() override; };
extern "C" int anyone(base &object) { return object.work() + 1; }
extern "C" int known() { derived object; return anyone(object); }
END
    for flags in -g0 -g; do
        compile copies.cpp -O2 -ffunction-sections "$flags"
        assert_equal "virtual direct" "$(outcome_in_machine_code anyone) $(outcome_in_machine_code known)"
        assert_json sites.json '[.[] | "\(.line) \(.outcome)"] == ["3 partial"]'
    done
}

test_calls_that_are_merged_into_one_are_still_virtual() {
    cat >merged.cpp <<'END'
struct base { virtual void first(); virtual void second(); };
void after();
void choose(base *object, bool which) {
    if (which)
        object->first();
    else
        object->second();
    after();
}
END
    for flags in -g0 -g; do
        compile merged.cpp -O2 "$flags"
        objdump -d unit.o | grep -q 'call  *\*'
        assert_json sites.json '[.[] | "\(.line) \(.outcome)"] == ["5 virtual", "7 virtual"]'
    done
}

calls_to() {
    objdump -r unit.o | grep -cE "R_X86_64_(PLT32|GOTPCRELX) +.*($1)" || true
}

survivors() {
    jq ".total_$1_after_high_tier" counts.json
}

assert_site() {
    assert_json sites.json 'any(.kind == $kind and .file == $file and .line == $line and .outcome == $outcome)' \
        --arg file "$1" --arg kind "$2" --argjson line "$3" --arg outcome "$4"
}

# Clang's "bounds" is two sanitizers.
BOUNDS=$([[ $FAMILY == gcc ]] && echo bounds || echo array-bounds)
declare -A HANDLERS=(
    [null]="null_pointer type_mismatch" [$BOUNDS]="out_of_bounds out_of_bounds" [integer-divide-by-zero]="division_by_zero divrem"
    [shift]="shift shift_out" [vla-bound]="negative_array_size vla_bound" [pointer-overflow]="pointer_overflow pointer_overflow"
)

test_sanitizer_checks_equal_the_calls_to_their_handlers() {
    use_fixture sites
    local sanitizer kind handler
    for level in -O0 -O2; do
        for sanitizer in "${!HANDLERS[@]}"; do
            read -r kind handler <<<"${HANDLERS[$sanitizer]}"
            compile sanitized.c "$level" -fsanitize="$sanitizer" -fno-sanitize-recover=all
            assert_equal "$(calls_to "__ubsan_handle_$handler")" "$(survivors "$kind")" "$sanitizer at $level"
            assert_site sanitized.c "$kind" "$(line_of sanitized.c "$kind")" survived
        done
        compile sanitized.c "$level" -fsanitize=signed-integer-overflow
        assert_equal "1 $(($(calls_to _overflow) - 1))" "$(survivors integer_exact_overflow) $(survivors long_exact_overflow)"
        assert_site sanitized.c long_exact_overflow "$(line_of sanitized.c long_exact_overflow)" survived
        compile sanitized.c "$level" -fsanitize=alignment -fno-sanitize-recover=all
        assert_equal "$(calls_to type_mismatch) 0" "$(survivors alignment) $(survivors null_pointer)"
    done
}

test_redundant_sanitizer_checks_are_not_counted() {
    echo 'struct four { int a, b, c, d; }; int sum(struct four *all) { return all->a + all->b + all->c + all->d; }' >sum.c
    compile sum.c -O2 -fsanitize=null -fno-sanitize-recover=all
    assert_equal "1 1" "$(calls_to type_mismatch) $(survivors null_pointer)"
    compile sum.c -O2 -fsanitize=object-size
    assert_equal "$(calls_to type_mismatch) 0" "$(survivors out_of_bounds) $(survivors alignment)"
}

test_local_bounds_traps_are_bounds_checks() {
    [[ $FAMILY-$MAJOR == clang-2[2-9] ]] || return 0
    echo 'int cells[10]; int at(int i) { return cells[i]; }' >at.c
    compile at.c -O2 -fsanitize=local-bounds -fsanitize-trap=local-bounds
    assert_equal 1 "$(objdump -d unit.o | grep -cE '\sud[12]\b')"
    assert_json counts.json '[to_entries[] | select((.key | endswith("after_high_tier")) and .value > 0)]
        | from_entries == {total_out_of_bounds_after_high_tier: 1}'
}

# What the front end saw: the sites without their outcomes, and the definitions in use.
front_end_view() {
    jq -c 'map([.kind, .line, .class])' sites.json
    buildstats export metrics unit.o.buildstats.json | jq -c '[.["analysis_results." + ("types", "fields") + ".reachable"]]'
}

test_lto_and_other_tables_leave_sites_and_uses_as_they_are() {
    use_fixture sites
    local modes=("-flto" "-flto -ffat-lto-objects") expected
    [[ $FAMILY == gcc ]] || modes+=("-flto=thin" "-flto=thin -ffat-lto-objects" "-fexperimental-relative-c++-abi-vtables"
        "-flto -fvisibility=hidden -fvirtual-function-elimination")
    compile inlined.cpp -O2
    expected=$(front_end_view)
    assert_json sites.json 'any(.class == "box<int>") and any(.class == "box<unsigned int>")'
    for mode in "${modes[@]}"; do
        # shellcheck disable=SC2086 # several flags
        compile inlined.cpp -O2 -frandom-seed=1 $mode
        assert_equal "$expected" "$(front_end_view)" "with $mode"
    done
}

test_a_consteval_virtual_call_is_no_site() {
    echo 'struct base { consteval virtual int f() const { return 1; } };
        constexpr int pick(const base *b) { if consteval { return b->f(); } else { return 2; } }
        auto *kept = pick;' >immediate.cpp
    compile immediate.cpp -std=c++2b
    assert_json sites.json 'length == 0'
}

test_a_module_has_its_sites() {
    [[ $FAMILY == clang ]] || return 0
    printf 'export module m;\nexport struct base { virtual int f(); };\nexport int call(base *b) { return b->f(); }\n' >m.cppm
    "$CXX" -std=c++20 --precompile m.cppm
    for input in m.pcm m.cppm; do
        # Older Clangs put the name of a temporary file into that object.
        [[ $input == m.pcm ]] || ((MAJOR >= 22)) || continue
        compile "$input" -std=c++20 -O2
        assert_json sites.json 'map([.line, .outcome]) == [[3, "virtual"]]' --arg input "$input"
    done
}

test_pseudo_probes_are_left_alone() {
    [[ $FAMILY == clang ]] || return 0
    use_fixture sites
    "$CXX" -O2 -fpseudo-probe-for-profiling -c calls.cpp -o plain.o
    assert_status 0 "$CXX" -O2 -fpseudo-probe-for-profiling -fplugin="$(buildstats path)" -c calls.cpp
    assert_contains stderr "only under -g"
    cmp plain.o calls.o
}

test_checks_that_trap_are_counted_too() {
    use_fixture sites
    local trap=-fsanitize-trap=all
    [[ $FAMILY-$MAJOR != gcc-12 ]] || trap=-fsanitize-undefined-trap-on-error
    for level in -O0 -O2; do
        compile sanitized.c "$level" -fsanitize="$BOUNDS",signed-integer-overflow,vla-bound "$trap"
        assert_equal "1 1" "$(survivors out_of_bounds) $(survivors integer_exact_overflow)"
        assert_equal "$(objdump -d unit.o | grep -cE '\sud[12]\b')" \
            "$(jq '[to_entries[] | select(.key | endswith("after_high_tier")).value] | add' counts.json)" "traps at $level"
        compile sanitized.c "$level" -ftrapv
        assert_equal "1 1" "$(survivors integer_exact_overflow) $(jq '.total_long_exact_overflow_after_high_tier | [., 1] | min' counts.json)" "-ftrapv at $level"
    done
}

test_library_checks_equal_the_calls_to_their_failure_functions() {
    use_fixture sites
    for flags in "-O0" "-O2 -D_FORTIFY_SOURCE=2" "-O2 -g"; do
        # shellcheck disable=SC2086 # several flags
        compile library.cpp $flags -D_GLIBCXX_ASSERTIONS -fstack-protector-strong
        while read -r kind callee; do
            assert_equal "$(calls_to "$callee")" "$(survivors "$kind")" "$kind at $flags"
        done <<'END'
assertion_error_nullary __assert_fail
assertion_error_object glibcxx_assert_fail
class_cast __dynamic_cast
out_of_bounds throw_out_of_range
illegal_argument_exception_negative_length throw_length_error
intrinsic_out_of_bounds __memcpy_chk
END
        assert_equal "$(objdump -dr unit.o | awk '/>:$/ { name = $2 } /__stack_chk_fail/ { seen[name] } END { print length(seen) }')" "$(survivors stack_protector)"
        assert_site library.cpp assertion_error_nullary "$(line_of library.cpp assertion_error_nullary)" survived
        for line in $(line_of library.cpp class_cast); do
            assert_site library.cpp class_cast "$line" survived
        done
    done
    assert_site library.cpp assertion_error_nullary "$(line_of library.cpp provable)" removed
    assert_equal "2 1" "$(jq -r '"\(.total_assertion_error_nullary_after_parse_canonicalization) \(.total_assertion_error_nullary_after_high_tier)"' counts.json)"
}

test_a_kind_that_is_off_reads_not_instrumented() {
    use_fixture sites
    compile sanitized.c -O2 -DNDEBUG -fsanitize=shift
    table checks unit.o.buildstats.json >checks.json
    assert_equal shift "$(jq -r '[.[] | select(.state != "not instrumented").name] | join(" ")' checks.json)"
    assert_equal null "$(metric total_null_pointer_after_high_tier unit.o.buildstats.json)"
    assert_equal 0 "$(survivors null_pointer)"
}

test_shared_code_counts_once_and_each_instance_counts() {
    cat >shared.hpp <<'END'
#include <cassert>
struct base { virtual int work(); };
__attribute__((noinline)) inline int shared(base *object) { assert(object); return object->work(); }
template <int N> __attribute__((noinline)) int instance(base *object) { return object->work() + N; }
END
    printf '#include "shared.hpp"\nint a(base *b) { return shared(b) + instance<1>(b); }\n' >a.cpp
    printf '#include "shared.hpp"\nint b(base *b) { return shared(b) + instance<1>(b) + instance<2>(b); }\n' >b.cpp
    printf 'lib.so: a.o b.o\n\t$(CXX) -shared $^ -o $@\n' >Makefile
    record --out serial -- make -s CXXFLAGS="-O2 -fPIC"
    assert_equal "3 1" "$(metric virtual_calls.virtual serial) $(metric total_assertion_error_nullary_after_high_tier serial)"
    record --out parallel -- make -s -B -j4 CXXFLAGS="-O2 -fPIC"
    cmp <(table sites serial) <(table sites parallel)
    cmp <(grep -v -e _time -e _memory serial/lib.so-timing-stats.json) <(grep -v -e _time -e _memory parallel/lib.so-timing-stats.json)
}

run_tests "$@"
