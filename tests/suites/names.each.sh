#!/bin/bash
# The names that an adapter formats: their cost is bounded, and they hold no string from the source.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Each type doubles in length with each level. Without a bound, the limits end the compile.
test_exponential_types_are_formatted_at_bounded_cost() {
    local definition
    for definition in 'Pair<T@, T@>' 'T@ (*)(T@, T@, T@, T@, T@, T@, T@)' 'Pair<T@, T@> *[2]' 'int Pair<T@, T@>::*'; do
        {
            echo 'template <class A, class B> struct Pair { struct Inner { virtual int get() { return 1; } }; }; using T0 = int;'
            # The compilers themselves take exponential time for function types.
            for level in $(seq "$([[ $definition == T* ]] && echo 7 || echo 22)"); do echo "using T$level = ${definition//@/$((level - 1))};"; done
            echo "struct Derived : Pair<T$level, char>::Inner {}; int read(Pair<T$level, char>::Inner *inner) { return inner->get(); }"
        } >nested.cpp
        (ulimit -v 3000000 -t 60 && assert_same_build nested.o "$CXX" -O1 -c nested.cpp)
        buildstats report buildstats-out --format json -o report.json
        assert_json report.json '[.names[] | select(startswith("Pair<"))] | length > 0 and all(length < 400)'
        rm report.json
    done
}

test_no_string_from_a_template_argument_reaches_an_output() {
    cp "$FIXTURES/secret_arguments.cpp" main.cpp
    record --threshold 0 -- "$CXX" -std=c++20 -O1 -ffunction-sections -w '-DAPI_KEY="hunter2"' -c main.cpp
    record --threshold 0 -- "$CXX" -r main.o -o part.o
    nm part.o | grep -q Lc104ELc117E
    mkdir outputs
    for format in json text; do buildstats report buildstats-out --top 0 --format "$format" -o "outputs/report.$format"; done
    for name in symbols sections sites templates functions; do buildstats export csv buildstats-out --table "$name" -o "outputs/$name.csv"; done
    buildstats report buildstats-out/records/main.o* --format json -o outputs/record.json
    assert_contains outputs/record.json 'Key<'
    # As text, as characters, and as character codes, mangled or not.
    ! grep -rE "hunter2|'h', *'u'|104[^0-9]{1,9}117[^0-9]{1,9}110" outputs || fail "the string got out"
    table symbols >symbols.json
    assert_json symbols.json '[.[] | select(.bytes > 0 and (.name | test("^[^[]*first_character")))] | length == 2 and all(.unit == "main.cpp")'
}

run_tests "$@"
