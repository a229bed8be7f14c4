#!/bin/bash
# The include graph against the compiler's own listings, and what is computed from it.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# write_header NAME STRUCT_COUNT [INCLUDE...]
write_header() {
    local name=${1//[^a-z]/_} index
    {
        printf '#ifndef %s\n#define %s\n' "$name" "$name"
        for index in "${@:3}"; do echo "#include $index"; done
        for index in $(seq "$2"); do echo "struct ${name}_$index { int a, b; }; int get_${name}_$index(struct ${name}_$index *);"; done
        echo '#endif'
    } >"$1"
}

# With -dI, the preprocessor prints each directive that it executes. Its line markers tell the file.
list_executed_directives() {
    "$@" -E -dI | awk '/^# [0-9]+ "/ { split($0, parts, "\""); file = parts[2]; line = $2; next }
        /^#include(_next)? / && file !~ /^</ { name = $2; gsub(/["<>]/, "", name); sub(/.*\//, "", name); short = file; sub(/.*\//, "", short); print short, name }' | sort -u
}

test_the_edges_are_those_that_the_preprocessor_lists() {
    mkdir first second
    printf '#pragma once\n#include_next <layer.h>\n' >first/layer.h
    printf '#pragma once\n#include "../once.h"\n' >second/layer.h
    printf '#pragma once\n#include <vector>\n' >once.h
    printf '#if 0\n#include <list>\n#endif\n#define NAME <map>\n' >unguarded.h
    printf '#include <%s>\n' string cstdlib layer.h vector cassert layer.h stdlib.h >main.cpp
    printf '#include "%s"\n' once.h unguarded.h unguarded.h >>main.cpp
    echo '#include NAME' >>main.cpp
    local command=("$CXX" -Ifirst -Isecond main.cpp)
    record -- "${command[@]}" -c
    table includes >includes.json
    assert_equal "$(list_executed_directives "${command[@]}")" \
        "$(jq -r '.[] | select(.line > 0) | [.file, .name] | map(sub(".*/"; "")) | join(" ")' includes.json | sort -u)"
    assert_equal "$("${command[@]}" -M | tr -s ' \\\n' '\n' | grep -v '^main\.' | xargs realpath | sort -u)" \
        "$(jq -r '.[].name' includes.json | xargs realpath | sort -u)"
    assert_json includes.json 'map(select(.file == "main.cpp" and .line > 0) | [.line, (.name | select(startswith("/") | not))] | select(length == 2)) | sort
        == [[3, "first/layer.h"], [6, "first/layer.h"], [8, "once.h"], [9, "unguarded.h"], [10, "unguarded.h"]]'
    # Each line, in the system's headers too, holds a directive for a file of that name.
    jq -r '.[] | select(.line > 0 and .file != "main.cpp") | "\(.line) \(.name | sub(".*/"; "")) \(.file)"' includes.json >lines
    while read -r line name file; do
        [[ $(sed -n "$line{p;q}" "$file") =~ include.*("$name"|\ [A-Z_]+) ]] || fail "$file:$line does not include $name"
    done <lines
}

# The oracle is the build without the directive.
test_a_directive_saves_what_only_it_reaches() {
    write_header large.h 2000
    write_header shared.h 2000
    write_header top.h 1 '"large.h"' '"shared.h"'
    echo '#include "top.h"' >a.c
    printf '#include "top.h"\n#include "shared.h"\n' >b.c
    record -- "$CC" -c a.c b.c
    table includes >includes.json
    local before line
    before=$(metric work.frontend)
    cp top.h original
    for line in 3 4; do
        sed "${line}d" original >top.h
        record --out "without$line" -- "$CC" -c a.c b.c
        assert_json includes.json '.[] | select(.file == "top.h" and .line == $line) | .count == 2 and (.work / ($before - $after) | . > 0.85 and . < 1.15)' \
            --argjson line "$line" --argjson before "$before" --argjson after "$(metric work.frontend "without$line")"
    done
    assert_json includes.json '.[] | select(.file == "b.c" and .line == 2) | .work == 0'
}

test_why_gives_the_chains_that_units_take() {
    write_header deep.h 500
    write_header middle.h 1 '"deep.h"'
    write_header top.h 1 '"middle.h"'
    echo '#include "middle.h"' | tee a.c b.c >c.c
    printf '#include "deep.h"\n#include "top.h"\n' | tee d.c >e.c
    record -- "$CC" -c a.c b.c c.c d.c e.c
    buildstats why deep.h buildstats-out --format json -o why.json
    assert_json why.json '.tables.chains | map([.chain, .count]) == [["a.c:1 → middle.h:3 → deep.h", 3], ["d.c:1 → deep.h", 2]]'
    assert_json <(table headers) '.[] | select(.name == "deep.h") | .included_via == "a.c → middle.h" and .rebuild_units == 5'
    assert_json <(table headers) '.[] | select(.name == "top.h") | .rebuild_units == 2 and (.rebuild_seconds - $cpu | fabs < 1e-5)' \
        --argjson cpu "$(table units | jq 'map(select(.name == "d.c" or .name == "e.c").cpu_seconds) | add')"
    # The report stores the directives once, and gives back what the records have.
    assert_json buildstats-out/build.buildstats.json '.shared_directives.rows > 0 and all(.units[]; .directives == null)'
    assert_equal "$(table includes buildstats-out/records)" "$(table includes buildstats-out/build.buildstats.json)"
}

test_why_gives_the_lines_behind_a_template() {
    cat >main.cpp <<'END'
#include <algorithm>
#include <map>
template <class Item> void order(Item *items) { std::sort(items, items + 99); }
void order_floats(float *items) {
    order(items);
}
int look_up(std::map<int, int> &map) { return map[3]; }
END
    record -- "$CXX" -shared -fPIC main.cpp -o main.so
    buildstats why 'std::sort<float*>' buildstats-out --format json -o why.json
    assert_json why.json '.tables.triggers | map([.file, .line]) == [["main.cpp", 5]] and .[0].work > 1 and .[0].bytes == $bytes' \
        --argjson bytes "$(nm -SC -td main.so | awk '/ void std::sort</ { print $2 + 0 }')"
    buildstats why main.cpp buildstats-out --top 0 >unit.txt
    assert_contains unit.txt 'main.cpp:1'
    assert_contains unit.txt 'std::sort<$>'
    assert_status 0 buildstats why '<map>' buildstats-out
    assert_status 2 buildstats why types.h buildstats-out
    assert_contains stderr 'could be any of'
    assert_status 2 buildstats why absent.h buildstats-out
}

test_diff_names_exactly_the_directives_that_changed() {
    mkdir net gfx
    write_header net/config.h 300
    write_header gfx/config.h 1500 '"colors.h"'
    write_header gfx/colors.h 500
    write_header old.h 600
    write_header grows.h 1
    write_header common.h 1 '"net/config.h"' '"grows.h"' '"old.h"'
    echo '#include "common.h"' | tee a.c >b.c
    record --out old -- "$CC" -c a.c b.c
    write_header grows.h 1000
    write_header common.h 1 '"gfx/config.h"' '"net/config.h"' '"grows.h"'
    echo '#include "grows.h"' >>b.c
    record --out new -- "$CC" -c a.c b.c
    buildstats diff old/build.buildstats.json new --top 0 --format json -o diff.json
    assert_valid diff diff.json
    assert_json diff.json '.causes[] | select(.kind == "includes").rows | map([.name, .note, (.change | if . > 0 then 1 elif . < 0 then -1 else 0 end)]) ==
        [["gfx/config.h", "now included by common.h:3", 1], ["old.h", "no longer included by common.h:5", -1], ["grows.h", "now included by b.c:2", 0]]'
    assert_json diff.json '.causes[] | select(.kind == "includes").rows[0].change / $work | . > 0.99 and . < 1.01' \
        --argjson work "$(table includes new | jq '.[] | select(.name == "gfx/config.h").work')"
}

test_headers_are_ranked_by_how_often_they_change() {
    need git
    write_header stable.h 1
    write_header busy.h 1
    printf '#include "stable.h"\n#include "busy.h"\n' >a.c
    echo '#include "stable.h"' | tee b.c >c.c
    git init -q
    local index
    for index in 1 2 3 4 5 6; do
        echo "// $index" >>busy.h
        [[ $index != 2 ]] || echo // >>stable.h
        git add . && git -c user.name=test -c user.email=test@example.com commit -qm "$index"
    done
    record -- "$CC" -c a.c b.c c.c
    assert_json <(table rebuilds) 'map([.name, .rebuild_units, .commits]) | sort == [["busy.h", 1, 5], ["stable.h", 3, 1]]'
    assert_json <(table rebuilds) '.[0].seconds >= .[1].seconds and all(.seconds - .commits * .rebuild_seconds | fabs < 1e-4)'
}

run_tests "$@"
