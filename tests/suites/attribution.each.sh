#!/bin/bash
# Time and bytes go to the header, template, function or symbol that was planted to take them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

write_project() {
    local i
    for i in {1..3000}; do echo "struct filler$i { int member; int get() const { return member + $i; } };"; done >heavy.hpp
    printf '#include "heavy.hpp"\n#include "light.hpp"\n' >outer.hpp
    echo 'struct light {};' >light.hpp
    {
        echo 'namespace planted { template <int N> struct tower { static int height() { return tower<N - 1>::height() + 1; } };'
        echo 'template <> struct tower<0> { static int height() { return 0; } };'
        echo 'template <typename T> __attribute__((noinline)) T slow(volatile T *cells) { T sum = 0;'
        for i in {1..250}; do echo "if (cells[$i] > sum) sum += cells[$i] * $i; else cells[$((i * 7 % 250))] = sum;"; done
        echo 'return sum; } }'
        echo 'struct leaf { virtual int work(); };'
    } >templates.hpp
    for i in 1 2 3 4; do
        printf '#include "outer.hpp"\n#include "templates.hpp"\nint part%s(int *cells, leaf *object) { return planted::slow(cells) + object->work(); }\n' "$i" >part"$i".cpp
    done
    {
        echo '#include "templates.hpp"'
        echo 'int part1(int *, leaf *), part2(int *, leaf *), part3(int *, leaf *), part4(int *, leaf *);'
        echo 'namespace planted { extern const char table[30000] = {1}; long orphan(long *cells) { return slow(cells); } }'
        echo 'int leaf::work() { return planted::tower<200>::height(); }'
        echo 'int main(int n, char **) { static int c[300]; leaf l; return part1(c, &l) + part2(c, &l) + part3(c, &l) + part4(c, &l) + n; }'
    } >main.cpp
    printf 'program: main.o part1.o part2.o part3.o part4.o\n\t$(CXX) $(LDFLAGS) $^ -o $@\n' >Makefile
}

test_planted_costs_are_found() {
    write_project
    record -- make -s CXXFLAGS="-O1 -ffunction-sections"
    table headers >rows
    assert_json rows '[.[0:2][].name] == ["outer.hpp", "heavy.hpp"] and .[1].count == 4 and .[0].seconds < .[1].seconds / 4
        and .[0].inclusive_seconds >= .[1].inclusive_seconds and (.[1].included_via | endswith("outer.hpp"))'
    table template_sets >rows
    # A recursive template's inclusive time holds each of its instances once.
    assert_json rows 'map(select(.name == "planted::tower<$>::height"))[0] | .count == 200 and .inclusive_seconds <= $all + 0.0001' \
        --argjson all "$(metric time.family.templates_secs)"
    table templates >rows
    assert_json rows 'any(.name == "planted::slow<int>" and .count == 4)'
    assert_json rows '([.[].seconds] | add) / $all | . > 0.99 and . < 1.01' --argjson all "$(metric time.family.templates_secs)"
    table functions >rows
    assert_json rows '.[0] | .name == "int planted::slow<int>(int volatile*)" and .count == 4 and .pass != ""'
    table duplicates >rows
    assert_json rows 'length == 1 and .[0].count == 4'

    table symbols >rows
    assert_json rows '.[0] | .name == "planted::table" and .data_bytes == 30000 and .unit == "main.cpp"'
    assert_equal "$((16#$(nm -S program | awk '/_ZN7planted4slowIi/ { print $2 }')))" "$(jq '.[] | select(.name | startswith("int planted::slow")).bytes' rows)"
    table namespaces >rows
    assert_json rows '.[0].name == "planted" and .[0].data_bytes == 30000'
    table symbol_sets >rows
    assert_json rows 'any(.name == "planted::slow<$>" and .count == 2)'
    table advice >rows
    assert_json rows 'map({(.kind): .}) | add | .trim.subject == "heavy.hpp at outer.hpp:1" and (.extern_template.subject | contains("slow<int>"))
        and .final.subject == "leaf" and .final.count == 4 and .gc_sections.bytes >= 30000'

    rm program
    record -- make -s CXXFLAGS="-O1 -ffunction-sections" LDFLAGS=-Wl,--gc-sections -W main.cpp
    table discarded >rows
    assert_json rows '.[0].name == "long planted::slow<long>(long volatile*)"'
    buildstats report buildstats-out --filter SLOW --top 1 --format markdown >report.md
    assert_contains report.md 'planted::slow&#60;int&#62;'
    assert_lacks report.md 'planted::table'
}

test_a_header_that_ends_in_a_template_is_not_its_siblings_parent() {
    write_project
    echo 'template <typename T> struct last {};' >>heavy.hpp
    sed 's/filler/second/' heavy.hpp | head -n -1 >light.hpp
    record -- "$CXX" -c part1.cpp
    table headers >rows
    assert_json rows 'map(select(.name == "light.hpp"))[0].included_via == "part1.cpp → outer.hpp"'
}

test_instances_made_after_the_last_line_belong_to_no_header() {
    write_project
    echo 'struct last { int member; };' >last.hpp
    printf '#include "templates.hpp"\nint height() { return planted::tower<800>::height(); }\n#include "last.hpp"\n' >end.cpp
    record -- "$CXX" -c end.cpp
    table headers >rows
    assert_json rows 'map(select(.name == "last.hpp")) | all(.seconds < $instances / 2)' --argjson instances "$(metric time.family.templates_secs)"
}

test_a_slow_instance_is_named_after_many_others() {
    cat >late.cpp <<END
constexpr bool spin(int turns) { int sum = 0; while (turns--) sum ^= turns; return sum >= 0; }
template <int N> struct early { static_assert(spin(3000 + N)); };
int sizes[] = {$(printf 'sizeof(early<%s>), ' {1..150})};
struct late { template <class... T> late(T...) { static_assert(spin(60000 + sizeof...(T))); } };
late made(1, "two");
END
    record -- "$CXX" -std=c++17 -c late.cpp
    table templates >rows
    assert_json rows 'any(.name == "late::late<int, const char *>")'
    table template_sets >rows
    assert_json rows 'map(.name) | contains(["early<$>", "late::late<$>"])'
}

test_very_long_names_are_demangled_within_a_limit() {
    {
        echo "namespace wide { $(printf 'struct message_type_%s {}; ' {100..170}) template <class...> int visit() { return 1; }"
        echo "int all() { return visit<$(printf 'message_type_%s, ' {100..170}) int>(); } }"
        echo 'template <class, class> struct pair {}; using level0 = int;'
        for i in {1..18}; do echo "using level$i = pair<level$((i - 1)), level$((i - 1))>;"; done
        echo 'int deep(level18 *) { return 0; } int main() {}'
    } >long.cpp
    "$CXX" long.cpp -o program
    table symbols program >rows
    assert_json rows 'any(.name | startswith("int wide::visit<") and endswith("170, int>()"))
        and any(.name | startswith("deep(pair<pair<") and endswith("…") and length < 20000)'
}

test_names_stay_text() {
    echo 'int main(void) { return 0; }' >$'=sum(1,\033[31m2).c'
    record -- "$CC" ./=sum*.c -o program
    buildstats export csv --table units buildstats-out >units.csv
    assert_contains units.csv "\"'=sum(1,?[31m2).c\""
    buildstats report buildstats-out --top 0 >text
    assert_lacks text $'\033'
    assert_lacks console $'\033'
    objcopy --redefine-sym main='@SUM(A1)' program renamed
    buildstats export csv --table symbols renamed >symbols.csv
    assert_contains symbols.csv "\"'@SUM(A1)\""
}

run_tests "$@"
