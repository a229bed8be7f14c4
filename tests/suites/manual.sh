#!/bin/bash
# Runs the `sh` blocks of the README and of the task pages, from an install outside the checkout.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# enter_example NAME
enter_example() {
    cmake --install "$BUILD_DIR" --prefix "$PWD/prefix" >/dev/null
    PATH=$PWD/prefix/bin:${PATH#"$BUILD_DIR/bin:"}
    cp -r "prefix/share/buildstats/examples/$1" .
    cd "$1" || return
    unset CC CXX
}

# run_page PAGE; leaves its output in ../output
run_page() {
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$SOURCE_DIR/$1" >../commands
    [[ -s ../commands ]] || fail "$1 has no commands"
    bash -ex ../commands >../output 2>&1 || fail "in $1: $(tail -n 20 ../output)"
}

test_readme() {
    enter_example shapes
    run_page README.md
    assert_contains ../output "4 units and 1 image"
    assert_contains report.html "<html"
    (($(buildstats run -- make -sB 2>&1 | wc -l) <= 24)) || fail "the summary does not fit one screen"
}

test_faster_builds() {
    enter_example shapes
    run_page docs/faster-builds.md
    assert_contains ../output "Compile work: unchanged"
}

test_firmware() {
    need arm-none-eabi-gcc
    enter_example firmware
    run_page docs/firmware.md
    assert_contains ../output "read_sensor (sensor.c:9) now uses strtod, which brings"
}

test_pull_requests() {
    enter_example shapes
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=tester GIT_{AUTHOR,COMMITTER}_EMAIL=tester@example.org
    git init -q --bare ../remote.git
    git init -q -b main
    git add -A
    git commit -q -m Start
    git remote add origin ../remote.git
    git push -q origin main
    run_page docs/pull-requests.md
    assert_contains ../output "## buildstats: passed"
}

test_toolchains() {
    need gcc-12
    enter_example shapes
    run_page docs/toolchains.md
    assert_contains ../output "The compiler changed from GCC 12"
}

test_links_lead_to_pages_and_headings() {
    local page link target
    for page in "$SOURCE_DIR"/{README,CHANGELOG}.md "$SOURCE_DIR"/docs/{,development/}*.md; do
        while read -r link; do
            target=${link%%#*}
            target=$(dirname "$page")/${target:-$(basename "$page")}
            [[ -f $target ]] || fail "$page links to $link, which does not exist"
            [[ $link != *#* ]] || sed -n 's/^#\+ //p' "$target" | tr -d "\`',.:" | tr 'A-Z ' 'a-z-' | grep -x -- "${link#*#}" >/dev/null ||
                fail "$page links to $link, which has no such heading"
        done < <(grep -oP '\]\(\K(?!http)[^) ]+' "$page")
    done
}

run_tests "$@"
