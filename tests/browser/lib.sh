# shellcheck shell=bash
# Sourced by the suites of the HTML pages.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# browse SCRIPT ARGUMENT...
browse() {
    need node chromium
    CHROMIUM=$(command -v chromium) PAGE_MODULES=$BUILD_DIR/web node "$SOURCE_DIR/tests/browser/$1.mjs" "${@:2}"
}

# check_pages SCRIPT ARGUMENT...
# The sanitizers check the command and not the page's script. So the sanitized copy of a suite
# checks that each page holds a document, and leaves the browser to the plain copy.
check_pages() {
    if [[ $BUILD_DIR != */sanitized ]]; then
        browse "$@"
        return
    fi
    local page
    for page in *.html; do
        extract_document "$page" >document.json
        assert_json document.json '.title and (.tables // .causes // .series | length > 0)'
    done
}

need_page() {
    ! grep -qs '^BUILDSTATS_HTML:BOOL=OFF' "$BUILD_DIR/CMakeCache.txt" || skip 'built with BUILDSTATS_HTML=OFF'
}

# build_shapes OUT [FLAG...]
build_shapes() {
    need_page
    cp "$FIXTURES"/page/*pp .
    # shellcheck disable=SC2016 # the inner shell's variables
    record --jfr --out "$1" -- sh -c '$CXX -O2 "$@" -c main.cpp shapes.cpp && $CXX main.o shapes.o -o program' sh "${@:2}"
}

# both COMMAND ARGUMENT...; leaves page.html and page.json
both() {
    buildstats "$@" --format html -o page.html
    buildstats "$@" --format json -o page.json
}

# extract_document PAGE; prints the JSON that the page draws
extract_document() {
    sed -n 's|^<script id="document"[^>]*>\(.*\)</script>$|\1|p' "$1"
}

# assert_page_fits FILE
assert_page_fits() {
    (($(stat -c %s "$1") < 5000000)) || fail "$1 has $(stat -c %s "$1") bytes"
}
