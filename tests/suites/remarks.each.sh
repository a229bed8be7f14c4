#!/bin/bash
# `run --remarks`, against the machine code and the compiler's own messages.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

if [[ $FAMILY == clang ]]; then
    REMARK_FLAGS=(-Rpass=. -Rpass-missed=. -Rpass-analysis=.)
    NARROW_REMARK_FLAG=-Rpass=loop-unroll
    LTO_FLAGS=(-flto=thin "--ld-path=$(command -v "ld.lld-$MAJOR")")
else
    REMARK_FLAGS=(-fopt-info-optimized-missed)
    NARROW_REMARK_FLAG=-fopt-info-inline
    LTO_FLAGS=(-flto)
fi

find_line() {
    grep -n -- "// $1\$" kernels.c | cut -d: -f1
}

# assert_remark KIND MARKER JQ_CONDITION; there is one row for the line, and it meets the condition
assert_remark() {
    assert_json remarks.json "map(select(.kind == \$kind and .file == \"kernels.c\" and .line == \$line)) | length == 1 and (.[0] | $3)" \
        --arg kind "$1" --argjson line "$(find_line "$2")"
}

disassemble_function() {
    objdump -dr --disassemble="$1" kernels.o >"$1.txt"
}

# assert_transparent "FILE..." COMMAND...; those files, both streams and the status are as in a plain run
assert_transparent() {
    local files status=0
    read -ra files <<<"$1"
    "${@:2}" >plain.stdout 2>plain.stderr || status=$?
    cat plain.stdout plain.stderr "${files[@]}" >expected
    rm -f "${files[@]}"
    assert_status "$status" buildstats run --remarks --records-only -- "${@:2}"
    diff plain.stderr stderr || fail "'${*:2}' printed something else"
    cat stdout stderr "${files[@]}" | cmp expected - || fail "the output of '${*:2}' changed"
}

test_each_decision_is_the_one_that_the_code_shows() {
    use_fixture remarks
    for debug_flag in -g0 -g; do
        record --remarks -- "$CC" -O3 "$debug_flag" -c kernels.c
        table remarks >remarks.json
        for function in add scale repeat; do disassemble_function "$function"; done
        assert_contains add.txt paddd
        assert_remark vectorization independent '.name == "add" and .outcome == "applied"'
        assert_lacks scale.txt xmm
        assert_remark vectorization dependent '.name == "scale" and .outcome == "missed" and (.reason | test("dependen|unsupported use|reduction"))'
        assert_lacks add.txt call
        assert_remark inlining inlined '.name == "add" and .callee == "square" and .outcome == "applied"'
        assert_contains repeat.txt opaque
        assert_remark inlining called '.callee == "opaque" and .outcome == "missed" and (.reason | test("noinline|not inlinable"))'
        assert_equal 4 "$(grep -cw call repeat.txt)" "calls, of which the unrolled loop has 3"
        assert_remark unrolling unrolled '.name == "repeat" and .outcome == "applied"'
        assert_equal 1 "$(metric optimization.vectorized_loops)"
        assert_equal 1 "$(metric optimization.inlined_calls)"
    done
    assert_valid report buildstats-out/build.buildstats.json
}

test_every_site_agrees_with_the_compilers_messages() {
    need node mlr
    use_fixture remarks
    "$SOURCE_DIR/tests/bench/remarks.mjs" agreement "$CC" -O3 -- kernels.c containers.cpp >result.json
    assert_json result.json '.site_count >= 10 and .changed_sources == []'
    # Under Clang 19, a range-based loop has another column.
    assert_json result.json '(.differences | map([(.site | sub(":[0-9]+$"; "")), .compiler]) | sort) ==
        (.extra_sites | map([(.site | sub(":[0-9]+$"; "")), .recorded]) | sort)'
}

test_remarks_are_unavailable_without_the_option() {
    use_fixture remarks
    record -- "$CC" -O3 -c kernels.c
    assert_equal null "$(metric optimization.vectorized_loops)"
    assert_equal null "$(metric optimization.inlined_calls)"
    assert_lacks buildstats-out/build.buildstats.json remarks
    record --remarks -- "$CC" -O0 -c kernels.c
    assert_equal 0 "$(metric optimization.vectorized_loops)"
    # With this flag, Clang optimizes in a second job that loads no adapter.
    record --out staged --remarks -- "$CC" -O3 -save-temps -c kernels.c
    assert_equal "$([[ $FAMILY == clang ]] && echo null || echo 1)" "$(metric optimization.vectorized_loops staged)"
}

test_no_output_changes() {
    use_fixture remarks
    for flags in -O0 -O3 "-O2 -g" "-O2 -S" "-O2 -fopenmp" "-O1 -fsanitize=address,undefined" "-O2 -flto -frandom-seed=1" \
        "-O3 ${REMARK_FLAGS[*]}" "-O3 $NARROW_REMARK_FLAG"; do
        # shellcheck disable=SC2086 # several flags
        assert_transparent unit.o "$CXX" $flags -c containers.cpp -o unit.o
    done
    assert_transparent "" "$CXX" -O2 -Werror -Wall -c containers.cpp -o unit.o
}

test_the_users_own_remarks_do_not_interfere() {
    use_fixture remarks
    record --remarks -- "$CC" -O3 -c kernels.c
    table remarks >expected.json
    for flags in "${REMARK_FLAGS[*]}" "$NARROW_REMARK_FLAG" -fsave-optimization-record; do
        # shellcheck disable=SC2086 # several flags
        record --remarks -- "$CC" -O3 $flags -c kernels.c
        table remarks | diff expected.json - || fail "$flags changed the remarks"
    done
    # GCC's record has heap addresses.
    local read_record=(cat kernels.opt.yaml)
    [[ $FAMILY == clang ]] || read_record=(sh -c "zcat kernels*.opt-record.json.gz | jq '.[2]' | sed 's/0x[0-9a-f]*//g'")
    "${read_record[@]}" >recorded.txt
    "$CC" -O3 -fsave-optimization-record -c kernels.c
    "${read_record[@]}" | cmp - recorded.txt
}

test_link_time_decisions_are_recorded() {
    use_fixture remarks
    local build="$CC -O3 -g -frandom-seed=1 ${LTO_FLAGS[*]} kernels.c main.c -o app"
    assert_transparent app sh -c "$build"
    # lld prints some remarks on a loop with a pragma, even if none is requested.
    assert_transparent library.so "$CXX" -O3 -frandom-seed=1 "${LTO_FLAGS[@]/=thin/}" -fPIC -shared containers.cpp -o library.so
    record --remarks -- sh -c "$build"
    objdump -d --disassemble=main app >main.txt
    assert_contains main.txt paddd
    table remarks >remarks.json
    assert_json remarks.json 'any(.name == "main" and .callee == "add" and .outcome == "applied" and .file == "main.c")'
    assert_json remarks.json "any(.name == \"main\" and .kind == \"vectorization\" and .outcome == \"applied\" and .line == $(find_line independent))"
    # Without the link, the decisions are not all made.
    for name in old new; do record --out "$name" --remarks -- "$CC" -O3 -flto -c kernels.c; done
    assert_status 1 buildstats check new --baseline old --limit 'optimization.vectorized_loops>=+0'
    assert_contains stdout 'link-time optimization was not recorded'
}

test_a_rule_guards_a_vectorized_loop() {
    use_fixture remarks
    local rule='optimization.vectorized_loops>=+0'
    record --out old --remarks -- "$CC" -O3 -c kernels.c
    sed -i '1i\\n\n' kernels.c
    record --out moved --remarks -- "$CC" -O3 -c kernels.c
    assert_status 0 buildstats check moved --baseline old --limit "$rule"
    sed -i 's/square(terms\[i\])/opaque(terms[i])/' kernels.c
    record --out new --remarks -- "$CC" -O3 -c kernels.c
    assert_status 1 buildstats check new --baseline old --limit "$rule"
    record --out plain -- "$CC" -O3 -c kernels.c
    assert_status 2 buildstats check plain --baseline old --limit "$rule"
    assert_contains stderr --remarks
}

test_no_source_text_is_stored_and_redaction_hides_the_names() {
    use_fixture remarks
    echo 'int log_text(const char *); void log_all(int count) { for (int i = 0; i < count; i++) log_text(TEXT); }' >>kernels.c
    record --remarks -- "$CC" -O3 '-DTEXT="hunter2"' -c kernels.c
    table remarks >remarks.json
    assert_json remarks.json 'any(.name == "log_all" and .outcome == "missed" and .reason != "")'
    assert_lacks remarks.json hunter2
    buildstats report buildstats-out --format json --redact -o redacted.json
    table remarks redacted.json >redacted-remarks.json
    for name in kernels square opaque log_all; do
        assert_lacks redacted.json "$name"
        assert_lacks redacted-remarks.json "$name"
    done
    assert_equal "$(jq length remarks.json)" "$(jq length redacted-remarks.json)" "redacted rows"
    assert_equal 1 "$(metric optimization.vectorized_loops redacted.json)"
}

run_tests "$@"
