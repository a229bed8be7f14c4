#!/bin/bash
# Compiles that icecream sends to another host. Both hosts are network namespaces without a way out,
# and the suite is the first process of a PID namespace, so that all of it ends with the suite.
#     CLUSTER_COMPILERS="gcc clang-22" tests/suites/remote.sh
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
PATH+=:/usr/sbin:/sbin

if [[ ${1:-} != --isolated ]]; then
    need icecc iceccd icecc-scheduler file ip unshare
    isolate=(unshare --net --mount --pid --mount-proc --kill-child)
    "${isolate[@]}" ip link add name near type veth peer name far 2>/dev/null ||
        skip "this user may not make namespaces with a veth pair"
    exec "${isolate[@]}" bash "$0" --isolated "$@"
fi
shift
(($$ == 1)) || fail "--isolated is for the suite's own use"
# The first process gets no signal that it does not handle.
trap 'exit 1' HUP INT TERM

# The daemons run as a user of their own, who must be able to read the install.
CLUSTER_DIRECTORY=/run/cluster

await() {
    local tries
    for ((tries = 0; tries < 200; tries++)); do
        "$@" 2>/dev/null && return
        sleep 0.1
    done
    fail "the cluster did not reach '$*': $(tail "$CLUSTER_DIRECTORY"/*.log)"
}

start_cluster() (
    set -e
    mount -t tmpfs -o mode=755 cluster /run
    mkdir -m 1777 "$CLUSTER_DIRECTORY"
    cp -r "$BUILD_DIR/bin" "$BUILD_DIR"/lib* "$CLUSTER_DIRECTORY"
    chmod -R a+rX "$CLUSTER_DIRECTORY"
    # Icecream gives a busy host no work, and these hosts should not share the real machine's load.
    echo 'cpu  0 0 0 1000000 0 0 0 0 0 0' >"$CLUSTER_DIRECTORY/idle"
    mount --bind "$CLUSTER_DIRECTORY/idle" /proc/stat
    ip netns add worker
    ip link add name near type veth peer name far netns worker
    ip address add 192.0.2.1/24 broadcast + dev near
    ip -n worker address add 192.0.2.2/24 broadcast + dev far
    printf 'link set dev %s up\n' lo near | ip -batch -
    printf 'link set dev %s up\n' lo far | ip -n worker -batch -
    icecc-scheduler -vvv -l "$CLUSTER_DIRECTORY/scheduler.log" &>/dev/null &
    await grep -q "scheduler ready" "$CLUSTER_DIRECTORY/scheduler.log"
    local daemon=(iceccd -vvv -s 192.0.2.1 --nice 0)
    ICECC_TEST_SOCKET=$CLUSTER_DIRECTORY/worker.socket ip netns exec worker \
        "${daemon[@]}" -N worker -m 4 -b "$CLUSTER_DIRECTORY/worker" -l "$CLUSTER_DIRECTORY/worker.log" &>/dev/null &
    "${daemon[@]}" -N desk -m 1 --no-remote -b "$CLUSTER_DIRECTORY/desk" -l "$CLUSTER_DIRECTORY/desk.log" &>/dev/null &
    await grep -q "login worker" "$CLUSTER_DIRECTORY/scheduler.log"
    await grep -q "login desk" "$CLUSTER_DIRECTORY/scheduler.log"
)

start_cluster
# shellcheck disable=SC2181 # as a condition, the function would not stop at an error
(($? == 0)) || fail "the cluster did not start"
PATH=$CLUSTER_DIRECTORY/bin:$PATH
# With the caret workaround, a compile that warns would be done again locally, and the warning lost.
export ICECC_PREFERRED_HOST=worker ICECC_CARET_WORKAROUND=0 ICECC_ENV_COMPRESSION=none ICECC_DEBUG=warning
# Debian's icecream would expand Clang's macros before it sends the source, which moves columns.
export ICECC_CLANG_REMOTE_CPP=1
unset ICECC ICECC_REMOTE_CPP ICECC_VERSION ICECC_TEST_SOCKET
# Icecream leaves these out, and a compiler then misses any library outside the usual directories.
ICECC_EXTRAFILES=$(compgen -G '/etc/ld.so.conf.d/*.conf' | paste -sd:)
export ICECC_EXTRAFILES
[[ $ICECC_EXTRAFILES ]] || unset ICECC_EXTRAFILES
EMBED=$(buildstats flags --embed)
# Icecream cannot package a compiler whose command is a script, as a relocated GCC's may be.
read -ra COMPILERS <<<"${CLUSTER_COMPILERS:-gcc-12}"

jobs_done() {
    grep -c "END [0-9]* status=0 .*server=worker" "$CLUSTER_DIRECTORY/scheduler.log" || true
}

jobs_done_is() {
    (($(jobs_done) == $1))
}

# Sources by a relative path, through .., by an absolute path, and in an archive of another directory.
use_project() {
    mkdir lib src
    cp "$FIXTURES"/small/{main,used}.c "$FIXTURES/sites/calls.cpp" src
    printf '#include <assert.h>\nstatic inline int checked(int n) { assert(n > 0); return n; }\n' >lib/checked.h
    printf '#include "checked.h"\nint half(int n) { return checked(n) / 2; }\n' >lib/half.c
    cat >build <<'END'
set -e
cc=$1 flags="-O2 -fPIC -D_FORTIFY_SOURCE=2 $2"
$DISTRIBUTE $cc $flags -c src/main.c -o main.o
$DISTRIBUTE $cc $flags -x c++ -c "$PWD/src/calls.cpp" -o src/calls.o
(cd lib && $DISTRIBUTE $cc $flags -c half.c && $DISTRIBUTE $cc $flags -c ../src/used.c && ar rcsD lib.a half.o used.o)
$cc $flags -shared main.o src/calls.o -Wl,--whole-archive lib/lib.a -Wl,--no-whole-archive -o program
END
}

# run_on_cluster COMMAND...; the worker must do all four compiles, and none may be done again here
run_on_cluster() {
    local before
    before=$(jobs_done)
    rm -f icecc.log
    DISTRIBUTE="timeout --foreground 60 icecc" ICECC_LOGFILE=$PWD/icecc.log "$@"
    assert_lacks icecc.log local
    await jobs_done_is $((before + 4))
}

coverage_of() {
    echo "$(metric coverage.recorded_objects "$1") $(metric coverage.unrecorded_objects "$1")"
}

test_remote_compiles_count_as_local_ones_do() {
    use_project
    for cc in "${COMPILERS[@]}"; do
        rm -rf here there
        sh build "$cc" ""
        mv program plain
        record --out here -- sh build "$cc" ""
        run_on_cluster record --out there -- sh build "$cc" "$EMBED"
        assert_lacks console warning
        cmp plain program
        assert_equal "4 0" "$(coverage_of there)" "coverage with $cc"
        diff <(counters_of here) <(counters_of there)
        assert_equal "lib/half.c src/calls.cpp src/main.c src/used.c" "$(units_of program there)"
        table sites there >sites.json
        assert_json sites.json '["lib/checked.h", "src/calls.cpp"] - [.[].file] == []'
        diff <(table sites here) sites.json
        assert_equal null "$(metric time.compile_cpu_secs there)" "the time of remote compiles"
    done
    assert_equal "" "$(find "$CLUSTER_DIRECTORY/worker" -path '*/tmp/*buildstats*')" "files left on the worker"
}

# Icecream adds options of its own, which show in debug info, so the plain build is remote too.
test_debug_info_pipes_and_lto_give_the_same_image() {
    use_project
    for cc in "${COMPILERS[@]}"; do
        for mode in "-g -pipe" "-g -gsplit-dwarf" "-flto -frandom-seed=1"; do
            run_on_cluster sh build "$cc" "$mode"
            mv program plain
            run_on_cluster record --out there -- sh build "$cc" "$mode $EMBED"
            assert_lacks console warning
            # GCC's id for a .dwo differs between any two builds on the cluster.
            [[ $cc == *gcc* && $mode == *split* ]] || cmp plain program
            assert_equal "4 0" "$(coverage_of there)" "coverage with $cc $mode"
            rm -r there
        done
    done
}

test_without_the_flags_the_report_names_the_objects() {
    use_project
    run_on_cluster record -- sh build "${COMPILERS[0]}" ""
    assert_equal "0 4" "$(coverage_of buildstats-out)"
    assert_contains console "Linked objects without a record"
    buildstats report buildstats-out >text
    for object in main.o src/calls.o "lib/lib.a(half.o)" "lib/lib.a(used.o)"; do
        assert_contains text "$object"
    done
}

test_without_run_the_host_names_the_file_that_it_lacks() {
    use_project
    run_on_cluster assert_status 0 sh build "${COMPILERS[0]}" "$EMBED"
    assert_contains stderr ICECC_EXTRAFILES
    ICECC_EXTRAFILES=$(grep -om1 "$CLUSTER_DIRECTORY/[^ ]*\.so" stderr)${ICECC_EXTRAFILES:+:$ICECC_EXTRAFILES}
    export ICECC_EXTRAFILES
    run_on_cluster assert_status 0 sh build "${COMPILERS[0]}" "$EMBED"
    assert_lacks stderr warning
    grep -qa '\.buildstats' main.o
}

run_tests "$@"
