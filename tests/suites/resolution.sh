#!/bin/bash
# Repeating a link's symbol resolution finds the objects that the linker itself reports.
# shellcheck disable=SC2016 # jq and the commands of system() have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Reads object names, or lines that end with a member's name, and prints the file names sorted.
normalize_names() {
    sed -E 's/\)$//; s/.*[()/]//' | grep -E '\.oS?$' | sort -u
}

# list_linkers_objects LINKER COMMAND...
list_linkers_objects() {
    if [[ $1 == mold ]]; then
        "${@:2}" -Wl,-Map=map
        sed -nE 's/^ +0x[0-9a-f]+ +[0-9]+ +[0-9]+ +([^ ]+):\(.*/\1/p' map
    else
        "${@:2}" -Wl,--trace,--trace
    fi | normalize_names
}

# assert_same_objects LINKER DRIVER ARGUMENT...
assert_same_objects() {
    local command=("$2" "-fuse-ld=$1" "${@:3}" -o program)
    list_linkers_objects "$1" "${command[@]}" >expected
    # The option prints nothing, but might have, and so rules out a trace.
    record -- "${command[@]}" -Wl,-y,no_such_symbol
    assert_json buildstats-out/build.buildstats.json '.images[0].tie == "resolution"'
    jq -r '.names as $names | .images[0].inputs | [.path, .member // 0] | map(if type == "array" then . else [limit(9999; repeat(.))] end) as [$paths, $members]
        | range([$paths, $members] | map(length) | min) | $names[(if $members[.] > 0 then $members[.] else $paths[.] end) - 1]' \
        buildstats-out/build.buildstats.json | normalize_names >actual
    # mold's map omits an object that has no code or data.
    [[ $1 != mold ]] || { comm -12 actual expected >listed && (($(wc -l <actual) <= $(wc -l <listed) + ${EMPTY_OBJECTS:-0})) && mv listed actual; } || true
    diff expected actual || fail "the objects differ for: ${command[*]}"
}

# Object N defines the symbol sN, and has random strong, weak and common definitions and references.
generate_objects() {
    local index
    for index in {0..23}; do
        {
            printf '.data\n.globl s%s\ns%s: .quad 0\n' "$index" "$index"
            for _ in 1 2; do
                case $((RANDOM % 8)) in
                0) echo ".weak s$((index + 100 + RANDOM % 24))" | sed -E 's/.* (.*)/&\n.quad \1/' ;;
                1 | 2) echo "w$((RANDOM % 4))" | sed 's/.*/.ifndef &\n.weak &\n&: .quad 0\n.endif/' ;;
                3) echo ".quad w$((RANDOM % 4))" ;;
                *) echo ".quad s$((RANDOM % 24))" ;;
                esac
            done
        } | as -o "o$index.o"
    done
    rm -f ./*.a
    ar rcs libfirst.a o{1..8}.o
    ar rcs libsecond.a o{9..16}.o
    ar rcsT libthin.a o{17..23}.o
}

test_random_archives_under_each_linker() {
    need ld.gold ld.lld-22 mold
    echo 'GROUP ( -lfirst AS_NEEDED ( libsecond.a ) ) /* comment */ EXTERN(s20) INPUT("libthin.a")' >script
    local common=(-B/usr/lib/llvm-22/bin -nostdlib -shared -s -z noexecstack -L.) seed linker
    for seed in {1..8}; do
        RANDOM=$seed
        generate_objects
        for linker in bfd gold lld mold; do
            assert_same_objects "$linker" "$CC" "${common[@]}" o0.o -lfirst -lsecond -lthin -u s12
            assert_same_objects "$linker" "$CC" "${common[@]}" -lthin o0.o '-Wl,-(' -lsecond -l:libfirst.a '-Wl,-)' -Wl,--wrap=s3 -u s1
            assert_same_objects "$linker" "$CC" "${common[@]}" -Wl,--push-state,--whole-archive -lsecond -Wl,--pop-state -lfirst o0.o
            # mold 1.10 has no EXTERN, and bfd has no --start-lib.
            [[ $linker == mold ]] || assert_same_objects "$linker" "$CC" "${common[@]}" o0.o script
            [[ $linker == bfd ]] || assert_same_objects "$linker" "$CC" "${common[@]}" o0.o -Wl,--start-lib o{1..23}.o -Wl,--end-lib -u s5
        done
    done
}

test_a_cxx_program_with_the_systems_libraries() {
    need ld.gold ld.lld-22 mold g++-12
    printf '#include <iostream>\n#include <regex>\nint main() { std::cout << std::regex_match("a", std::regex("a+")); }\n' >main.cpp
    g++-12 -c main.cpp
    for linker in bfd gold lld mold; do
        for flags in -pie -static-libstdc++ -static; do
            EMPTY_OBJECTS=12 assert_same_objects "$linker" g++-12 -B/usr/lib/llvm-22/bin main.o "$flags"
        done
    done
}

test_a_common_symbol_and_a_shared_librarys_references() {
    need ld.gold ld.lld-22 mold
    echo 'int block; int shared(void); int main(void) { return block + shared(); }' >main.c
    echo 'int block = 1;' >block.c
    echo 'int callback(void); int shared(void) { return callback(); }' >shared.c
    echo 'int callback(void) { return 2; }' >callback.c
    echo 'int shared(void) { return 3; }' >hidden.c
    "$CC" -fcommon -fPIC -c ./*.c
    "$CC" -shared shared.o -o libshared.so
    ar rcs libstatic.a block.o callback.o hidden.o
    for linker in bfd gold lld mold; do
        assert_same_objects "$linker" "$CC" -B/usr/lib/llvm-22/bin -s main.o -L. -lshared -lstatic
    done
}

# Only the image shows the reference to __udivti3, since LTO generates it.
write_program_with_late_reference() {
    echo 'volatile unsigned __int128 a = 4, b = 2; int get_two(void); int main(void) { return a / b - get_two(); }' >main.c
    echo 'int get_two(void) { return 2; }' >two.c
    gcc-12 -O2 -flto -c main.c
    gcc-12 -O2 -c two.c
    ar rc libtwo.a two.o
}

# describe_image OUTPUT_DIRECTORY
describe_image() {
    jq -c '.names as $names | .images[0] | [.tie, .symbols.input, .symbols.bytes, (.inputs.member | map($names[. - 1]))]' "$1/build.buildstats.json"
}

test_reading_inputs_during_the_link_gives_the_same_image() {
    need ld.gold mold gcc-12 taskset
    (($(nproc) > 1)) || skip 'it takes two cores'
    write_program_with_late_reference
    local linker
    for linker in gold mold; do
        local command=(gcc-12 -O2 -flto "-fuse-ld=$linker" -static-libgcc main.o libtwo.a -o program)
        rm -f ./*.log
        BUILDSTATS_LOG=$PWD/during.log record --out during -- "${command[@]}"
        BUILDSTATS_LOG=$PWD/after.log record --out after -- taskset --cpu-list "$(get_first_core)" "${command[@]}"
        assert_contains during.log 'has read the inputs during the link'
        assert_lacks after.log 'has read the inputs during the link'
        assert_equal "$(describe_image after)" "$(describe_image during)" "the image under $linker"
        assert_json <(describe_image during) '.[0] == "resolution" and (.[3] | contains(["two.o", "_udivdi3.o"]))'
    done
}

test_a_link_is_recorded_when_its_worker_is_killed() {
    need ld.gold pkill
    (($(nproc) > 1)) || skip 'it takes two cores'
    use_fixture small
    record -- make -s main.o libsmall.a
    printf '#include <stdlib.h>\nint onload(void *) { return system("exec pkill -KILL -P $PPID"); }\n' >plugin.c
    "$CC" -shared -fPIC plugin.c -o plugin.so
    BUILDSTATS_LOG=$PWD/decisions.log record -- "$CC" -fuse-ld=gold -Wl,-plugin,./plugin.so main.o libsmall.a -o program
    assert_contains decisions.log 'its worker has died'
    assert_equal 'main.c used.c' "$(units_of program)"
}

# The script adopts the orphans of its descendants.
test_a_link_leaves_no_worker_behind() {
    need ld.gold python3
    use_fixture small
    record -- make -s main.o libsmall.a
    cat >adopt.py <<'END'
import ctypes, os, signal, subprocess, sys
PR_SET_CHILD_SUBREAPER = 36
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
for action in signal.SIG_DFL, signal.SIG_IGN:
    for operands in ["main.o", "libsmall.a"], ["main.o", "missing.a"]:
        print(subprocess.call(["ld.gold", "-e", "main", "--unresolved-symbols=ignore-all", *operands],
                              preexec_fn=lambda: signal.signal(signal.SIGCHLD, action)), end=" ")
try:
    sys.exit(f"orphan: {os.waitpid(-1, os.WNOHANG)}")
except ChildProcessError:
    pass
END
    record -- python3 adopt.py >statuses
    assert_equal '0 1 0 1 ' "$(<statuses)"
    assert_equal 'main.c used.c' "$(units_of a.out)"
}

run_tests "$@"
