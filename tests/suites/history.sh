#!/bin/bash
# The history in Git, and the loop of a pull request, against a bare repository and a mock of the comments.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

unset "${!GITHUB_@}" "${!CI_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=tester GIT_{AUTHOR,COMMITTER}_EMAIL=tester@example.org
STEP=$SOURCE_DIR/ci/buildstats-ci
export CI_BUILD_COMMAND='for name in main code table; do ${CACHE:-} $CC -O1 -c src/$name.c; done; $CC main.o code.o table.o -o app'

set_code_size() {
    printf '__asm__(".text\\n.globl code\\n.type code,@function\\ncode: .fill %d,1,0x90\\n.size code,.-code");\n' "$1" >src/code.c
}

set_table_size() {
    printf '// Calibration.\nint scale = 1;\nconst char table[%d] = {1};\n' "$1" >src/table.c
}

commit() {
    git add -A
    git commit -q --allow-empty "${@/#/-m}"
}

create_project() {
    ROOT=$PWD
    git init -q --bare -b main remote.git
    git init -q -b main project
    cd project || return
    git remote add origin "file://$ROOT/remote.git"
    mkdir src
    printf '*.o\napp\nstdout\nstderr\nconsole\nschema-errors\n*.json\n*.txt\n' >.gitignore
    echo 'int main(void) { return 0; }' >src/main.c
    set_code_size 1000000
    set_table_size 100000
    commit Start
}

record_build() {
    "$STEP" record 2>console || fail "the build failed: $(<console)"
}

save_build() {
    record_build
    buildstats history save buildstats-out "$@" >/dev/null
}

# Runs the default branch's job.
land_commit() {
    git push -q origin main
    record_build
    "$STEP" save >/dev/null 2>console || fail "saving failed: $(<console)"
}

serve_comments() {
    need node curl
    (cd "$ROOT" && exec node "$FIXTURES/history/comments.mjs") &
    SERVER=$!
    trap 'kill $SERVER' EXIT
    until [[ -f $ROOT/port ]]; do
        kill -0 "$SERVER" || fail "the server did not start"
        sleep 0.05
    done
    API=http://127.0.0.1:$(<"$ROOT/port")
}

# review_branch EXPECTED_STATUS [TOKEN]; runs the Action's steps for a pull request, in a shallow clone
review_branch() {
    local branch
    branch=$(git branch --show-current)
    git push -q -f origin "$branch"
    rm -rf "$ROOT/job" "$ROOT/summary"
    git clone -q --depth 1 --no-single-branch -b "$branch" "file://$ROOT/remote.git" "$ROOT/job"
    (
        cd "$ROOT/job" || exit
        export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=$ROOT/summary CI_BASE=origin/main CI_TOKEN=${2:-writer} CI_COMMENTS_URL=$API/repos/team/app/issues/7/comments
        record_build
        assert_status "$1" "$STEP" check
        "$STEP" comment >>stdout 2>stderr
    )
}

test_a_history_of_pull_requests() {
    need ccache
    create_project
    serve_comments
    export CACHE=ccache CCACHE_DIR=$ROOT/cache
    land_commit
    local size=1000000 index
    for index in 1 2 3 4 5 6; do
        set_code_size $((size += 8000))
        commit "Creep $index"
        land_commit
    done

    git switch -q -c feature
    set_table_size 160000
    commit "Enlarge the table"
    review_branch 1
    assert_contains "$ROOT/job/stdout" "limits broken"
    assert_contains "$ROOT/job/stdout" "::error file=src/table.c,line=3,title="
    assert_json "$ROOT/comments.json" 'length == 1 and (.[0].body | test("^<!--.*\n## .*broken\n\n- src/table.c:3: .* grew by 58.6 KiB") and contains("<details>"))'

    # A change on main, which a rebase then brings in, is not the pull request's.
    git switch -q main
    set_code_size $((size += 100000))
    commit "Plant code"
    land_commit
    git switch -q feature
    review_branch 1
    assert_lacks "$ROOT/summary" "symbol code"
    git rebase -q main
    commit Accept "Buildstats-Accept: memory.flash_bytes the table is needed"
    review_branch 1
    commit Accept "buildstats-accept: app/image_details.image_heap.bytes, the table is needed"$'\r'
    review_branch 0
    assert_json "$ROOT/comments.json" 'length == 1 and (.[0].body | contains("passed, with 2 of") and contains("the table is needed"))'
    git switch -q main
    git merge -q --no-ff -m "Merge the table" feature
    land_commit

    # The waiver was for one change. A fork's token cannot comment, and still gets its verdict.
    git switch -q -c fork
    set_table_size 200000
    commit "Enlarge it again"
    review_branch 1 reader
    assert_contains "$ROOT/job/stdout" "No comment was posted"
    assert_contains "$ROOT/summary" "limits broken"
    git switch -q main

    # All of these hit in the cache. One is never built.
    for index in 1 2 3 4 5 6 7 8 9 10; do
        commit "Document $index"
        ((index == 5)) || land_commit
    done
    git switch -q -c harmless
    echo '// A comment.' >>src/main.c
    commit Comment
    review_branch 0

    git clone -q "file://$ROOT/remote.git" "$ROOT/reader"
    cd "$ROOT/reader"
    buildstats history fetch
    buildstats trend git:main --format json -o trend.json
    assert_valid trend trend.json
    assert_json trend.json '.points | length == 18'
    assert_json trend.json '.points as $points | [.series[] | select(.headline and (.noisy | not)) | .steps[] | [$points[.point].subject, (.cause | scan("symbol [a-z]+"))]] | unique ==
        [["Merge the table", "symbol table"], ["Plant code", "symbol code"]]'
    assert_json trend.json '.series[] | select(.name == "image_details.code_area.bytes").drift | .count == 6 and .change == 48000 and .previous_point == 0'
    git fsck --strict --no-dangling 2>console
}

test_jobs_that_push_at_once_lose_nothing() {
    create_project
    git push -q origin main
    record_build
    local job jobs=()
    for job in 1 2 3 4 5 6; do
        git clone -q "file://$ROOT/remote.git" "$ROOT/job$job"
        (cd "$ROOT/job$job" && buildstats history save "$ROOT/project/buildstats-out" --config "job$job" >/dev/null)
    done
    for job in 1 2 3 4 5 6; do
        (cd "$ROOT/job$job" && exec buildstats history push) &
        jobs+=($!)
        buildstats history save buildstats-out --config "local$job" >/dev/null &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job"; done
    # GraalVM's files come from a job of their own.
    mkdir "$ROOT/graalvm"
    cp "$FIXTURES/dashboards/native-image.json" "$ROOT/graalvm"
    (cd "$ROOT/job1" && buildstats history save "$ROOT/graalvm" --config job2 >/dev/null && buildstats history push)
    buildstats history fetch
    assert_json <(buildstats history list --format json) '.tables.builds | length == 13'
    assert_json <(table images git:HEAD --config job2) 'length == 2'
    assert_json <(buildstats trend git:HEAD --config job2 --format json) '[.series[] | select(.name == "image_details.total_bytes" and .image)] | length == 2'
    assert_equal "refs/buildstats/history refs/heads/main refs/remotes/origin/main" "$(git for-each-ref --format='%(refname)' | xargs)"
}

test_a_saved_report_is_the_report_and_nothing_else_changes() {
    create_project
    local index
    for index in $(seq 18); do
        set_table_size "$index"000
        commit "Step $index"
        save_build
    done
    echo '// Staged.' >>src/main.c
    git add src/main.c
    sha256sum .git/index .git/HEAD .git/refs/heads/main src/* >../sums
    buildstats history save buildstats-out >/dev/null
    buildstats history push
    sha256sum --quiet --check ../sums
    assert_equal "$(buildstats export metrics buildstats-out)" "$(buildstats export metrics git:HEAD)"
    assert_equal "$(table symbols)" "$(table symbols git:HEAD)"
    assert_json <(table functions git:HEAD) 'length > 0 and all(.seconds == "")'
    assert_json <(table symbols git:HEAD~3) '.[] | select(.name == "table").bytes == 15000'
    assert_json <(buildstats trend git:HEAD~3..HEAD --format json) '.points | map(.subject) == ["Step 15", "Step 16", "Step 17", "Step 18"]'
    assert_json buildstats-out/build.buildstats.json '.revision == {commit: $commit, branch: "main", commit_time: $time, prefix: "."}' \
        --arg commit "$(git rev-parse HEAD)" --argjson time "$(git log -1 --format=%ct)"
    buildstats report buildstats-out --redact --format json -o redacted.json
    assert_json redacted.json 'has("revision") | not'
    record_build
    assert_status 2 buildstats history save buildstats-out
    assert_contains stderr "uncommitted changes"
}

test_a_missing_baseline_is_an_error() {
    create_project
    record_build
    assert_status 2 buildstats check buildstats-out --baseline git:main
    assert_contains stderr "buildstats history fetch"
    save_build --config arm
    assert_status 2 buildstats check buildstats-out --baseline git:main
    assert_contains stderr "With --config, it has arm"
    assert_status 2 buildstats check buildstats-out --baseline git:absent --config arm
    assert_status 2 buildstats history save buildstats-out --config ../up
    commit Unsaved
    assert_status 0 buildstats check buildstats-out --baseline git:main --config arm
    assert_contains stdout "The baseline is $(git rev-parse --short=9 HEAD~1), since"
    git push -q origin main
    buildstats history push
    git clone -q --depth 1 "file://$ROOT/remote.git" ../shallow
    cd ../shallow
    buildstats history fetch
    assert_status 2 buildstats check ../project/buildstats-out --baseline git:main --config arm
    assert_contains stderr "git fetch --unshallow"
    assert_status 2 buildstats history push "$ROOT/absent.git"
}

test_files_are_ordered_by_history_and_not_by_name_or_build_time() {
    create_project
    local index
    for index in 1 2 3; do
        set_table_size "$index"00000
        commit "Step $index"
    done
    for index in 1 0 2; do
        git switch -q --detach "main~$index"
        record_build
        cp buildstats-out/build.buildstats.json "../$index.json"
    done
    assert_json <(buildstats trend ../?.json --format json) '.points | map(.input) == ["../2.json", "../1.json", "../0.json"] and all(.label == .commit[:9])'
    assert_json <(buildstats trend ../?.json --format json --order time) '.points | map(.input) == ["../1.json", "../0.json", "../2.json"]'
}

test_findings_are_on_their_source_lines() {
    local schema=$SOURCE_DIR/tests/sarif/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json
    [[ -f $schema ]] || skip "run npm ci in tests/sarif"
    create_project
    git mv src/table.c 'src/a, b%.c'
    commit Rename
    mkdir "$ROOT/build"
    local build=(sh -c 'cd "$1/build" && buildstats run -- $CC -O1 "$1"/project/src/*.c -o app 2>console' - "$ROOT")
    "${build[@]}"
    buildstats history save ../build/buildstats-out >/dev/null
    sed -i 's/100000/200000/; s/Calibration/Changed/' src/a,*.c
    commit Grow "Buildstats-Accept: memory.flash_bytes" "Buildstats-Accept: memory.flush_bytes a typo"
    "${build[@]}"
    local check=(buildstats check ../build/buildstats-out --baseline git:HEAD~1)
    assert_status 1 "${check[@]}" --format sarif -o sarif.json
    assert_contains stderr "limits broken"
    assert_valid "$schema" sarif.json
    assert_json sarif.json '.runs[0].results | map(.locations[0].physicalLocation | [.artifactLocation.uri, .region.startLine]) | unique == [["src/a%2C%20b%25.c", 3]]'
    assert_status 1 "${check[@]}" --format gitlab
    assert_json stdout 'map(.location) | unique == [{path: "src/a, b%.c", lines: {begin: 3}}]'
    assert_status 1 "${check[@]}" --format github
    assert_contains stdout '::error file=src/a%2C b%25.c,line=3,'
    assert_status 1 "${check[@]}" --format json
    assert_valid check stdout
    assert_contains stdout "it gives no reason"
    assert_contains stdout "no rule checks a metric of that name"
    local format
    for format in text markdown json sarif github gitlab; do
        assert_status 1 "${check[@]}" --redact --format "$format" --limit 'app/memory.flash_bytes<=1' --defaults
        ! grep -E "\btable|src/|app\b|typo|$(git rev-parse --short HEAD~1)" stdout || fail "--redact left a name in $format"
    done
}

test_gitlabs_job() {
    create_project
    serve_comments
    git push -q origin main
    "$SOURCE_DIR/ci/gitlab-job" >console 2>&1
    export CI_API_V4_URL=$API CI_PROJECT_ID=2 CI_MERGE_REQUEST_{PROJECT_ID=1,IID=7,PROJECT_URL="file://$ROOT/remote",DIFF_BASE_SHA="$(git rev-parse HEAD)"}
    git clone -q . ../fork
    cd ../fork
    set_table_size 200000
    commit Grow
    assert_status 1 "$SOURCE_DIR/ci/gitlab-job"
    assert_json buildstats-out/code-quality.json '.[0].location.path == "src/table.c"'
    BUILDSTATS_TOKEN=writer assert_status 1 "$SOURCE_DIR/ci/gitlab-job"
    git revert --no-edit HEAD >/dev/null
    BUILDSTATS_TOKEN=writer assert_status 0 "$SOURCE_DIR/ci/gitlab-job"
    assert_json "$ROOT/comments.json" 'length == 1 and (.[0].body | contains("passed"))'
}

test_actionlint_accepts_the_example() {
    local actionlint=$SOURCE_DIR/build/tests/actionlint/bin/actionlint
    [[ -x $actionlint ]] || skip "actionlint is not installed"
    git init -q
    mkdir -p .github/workflows tools/buildstats
    cp "$SOURCE_DIR/action.yml" tools/buildstats
    cp "$SOURCE_DIR/ci/github-workflow.yml" .github/workflows
    "$actionlint"
    sed -i 's/{build:/{biuld:/' .github/workflows/*.yml
    assert_status 1 "$actionlint"
}

run_tests "$@"
