#!/bin/bash
# Steps: what a build ran, what each waited for, and what it would take with other limits.
# shellcheck disable=SC2016 # jq and make have variables of their own
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

get_critical_outputs() {
    table critical_path | jq -r 'map(.output) | join(" ")'
}

# A program that holds as many MiB as its first argument, for as many milliseconds as its second.
build_memory_user() {
    cat >hold.c <<'END'
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    const size_t bytes = (size_t)atoi(argv[1]) << 20;
    char *volatile block = malloc(bytes);
    memset(block, argc, bytes);
    return usleep(1000 * (unsigned)atoi(argv[2]));
}
END
    "$CC" hold.c -o hold
}

write_generated_project() {
    printf '#!/bin/sh\nsleep 1\necho "#define VALUE 0"\n' >generate.sh
    chmod +x generate.sh
    printf '#include "generated.h"\nint get_zero(void);\nint main(void) { return VALUE + get_zero(); }\n' >main.c
    echo 'int get_zero(void) { return 0; }' >side.c
    cat >Makefile <<'END'
app: main.o side.o ; $(CC) $^ -o $@
main.o: generated.h
generated.h: ; ./generate.sh --password=hunter2 >$@.tmp && mv $@.tmp $@
END
}

test_a_generator_is_on_the_critical_path_and_in_the_totals() {
    write_generated_project
    record -- make -s -j2
    assert_equal 'generated.h main.o app' "$(get_critical_outputs)"
    assert_json <(table critical_path) '.[0].name == "generate.sh → generated.h" and map(.kind) == ["generate", "compile", "link"] and .[1].dependency == "generated.h"'
    assert_json <(table steps) '(.[] | select(.source == "side.c") | .slack_seconds > 0.5) and (.[0] | .slack_seconds == 0 and .seconds >= 1)'
    assert_json <(table steps) '.[] | select(.source == "main.c") | .dependency_wait_seconds >= 1 and .slot_wait_seconds < .dependency_wait_seconds'
    assert_json <(table blockers) '.[0].name == "generate.sh → generated.h"'
    assert_json <(table advice) 'all(.kind != "split" and .kind != "reorder")'
    assert_json <(buildstats export metrics buildstats-out) '."build.critical_path_secs" >= 1 and ."build.wall_secs" >= ."build.critical_path_secs"'
    assert_json <(table steps) '(map(.cpu_seconds) | add) - $total | fabs < 0.0001' --argjson total "$(metric build.cpu_secs)"
    assert_valid report buildstats-out/build.buildstats.json
    ! grep -rq hunter2 buildstats-out || fail 'an argument was stored'
}

test_a_plain_script_has_the_dependencies_of_its_files() {
    write_generated_project
    record -- sh -c '$CC -c side.c; ./generate.sh >generated.h; $CC -c main.c; ar rc libside.a side.o; $CC main.o libside.a -o app; ./app'
    assert_equal 'generated.h main.o app ' "$(get_critical_outputs)"
    assert_json <(table steps) 'map(.kind) | sort == ["archive", "build_tool", "compile", "compile", "generate", "link", "other"]'
}

# The oracle is GNU time, inside the run so that it does not measure the report. It prints hundredths.
test_steps_account_for_the_cpu_time_of_the_command() {
    need /usr/bin/time
    use_example
    record -- /usr/bin/time -f '%U %S %e' -o usage make -s -j2
    read -r user system elapsed <usage
    assert_json <(table steps) '(map(select(.program_name != "time") | .cpu_seconds) | add) - $user - $system | fabs < 0.025' --argjson user "$user" --argjson system "$system"
    assert_json <(metric build.wall_secs) '. >= $elapsed - 0.01' --argjson elapsed "$elapsed"
}

write_order_only_manifest() {
    cat >build.ninja <<'END'
rule wait
  command = sleep $seconds && cat $in /dev/null >$out
build first: wait
  seconds = 0.4
build group: phony first
build second: wait || group
  seconds = 0.4
build side: wait
  seconds = 0
build last: wait second side
  seconds = 0
END
}

# The oracle is Ninja's own log. Its times, in whole milliseconds, enclose those of its commands.
test_the_critical_path_under_ninja_has_its_order_only_dependencies() {
    need ninja
    write_order_only_manifest
    record -- ninja -j1 >/dev/null
    assert_equal 'first second last' "$(get_critical_outputs)"
    assert_json <(table critical_path) 'map(.seconds) | add | . >= 0.8 and . <= $logged + 0.003' \
        --argjson logged "$(awk '$4 ~ /first|second|last/ { sum += $2 - $1 } END { print sum / 1000 }' .ninja_log)"
    assert_json <(table critical_path) '(map(.seconds) | add) - $metric | fabs < 0.00001' --argjson metric "$(metric build.critical_path_secs)"
}

test_a_ninja_that_waits_before_its_first_command_has_the_same_critical_path() {
    need ninja
    write_order_only_manifest
    printf '#include <unistd.h>\nint main(int, char **argv) { usleep(300000); return execvp(argv[1], argv + 1); }\n' >delay.c
    "$CC" delay.c -o delay
    record -- ./delay ninja -j1 >/dev/null
    assert_equal 'first second last' "$(get_critical_outputs)"
}

test_an_empty_file_makes_a_dependency_and_a_lock_does_not() {
    need flock
    echo '#include "generated.h"' >main.c
    record -- sh -c 'touch generated.h lock; flock lock true; $CC -c main.c'
    assert_json buildstats-out/build.buildstats.json '.dependencies.rows == 1'
    assert_json <(table critical_path) '.[-1] | .output == "main.o" and .dependency == "generated.h"'
}

test_a_prerequisite_that_is_not_read_shows_in_an_idle_slot() {
    cat >Makefile <<'END'
last: long short ; sleep 0.3; touch $@
long: ; until test -e short; do sleep 0.05; done; sleep 0.5; touch $@
short: ; sleep 0.1; touch $@
END
    record -- make -s -j2
    assert_equal 'long last' "$(get_critical_outputs)"
    assert_json <(table critical_path) '.[1].dependency == "[order]"'
}

# Steps that sleep take the same time at any -j, so the expected schedules follow from their
# recorded times. A stall of the machine can lengthen any of those.
test_forecasts_and_waits_for_a_slot() {
    cat >Makefile <<'END'
last: a b c d ; cat $^ >$@
a b c d: ; sleep 0.5; echo $@ >$@
END
    record -- make -s -j2
    assert_json <(table forecast) 'INDEX(.jobs) as $forecasts | ($steps | INDEX(.output) | map_values(.seconds)) as $seconds
        | def schedule($jobs): (reduce $seconds["a", "b", "c", "d"] as $step ([range($jobs) | 0]; sort | .[0] += $step) | max) + $seconds.last + $seconds[""];
        [$forecasts["1"].seconds - schedule(1), $forecasts["2"].seconds - schedule(2), $forecasts["4"].seconds - schedule(4),
         $forecasts[""].unlimited_cores_seconds - schedule(4)] | all(fabs < 0.1)' --argjson steps "$(table steps)"
    assert_json <(table steps) 'map(select(.slot_wait_seconds >= 0.5 and .dependency_wait_seconds == 0).output) | sort == ["c", "d"]'
    assert_json <(table steps) '.[] | select(.output == "last") | .dependency_wait_seconds >= 1'
}

test_advice_is_for_a_compile_on_the_path_with_the_saving_of_the_graph() {
    echo 'int get_one(void) { return 1; }' >slow.c
    cat >Makefile <<'END'
all: a b c d slow.o
a b c d: ; sleep 0.2; touch $@
slow.o: ; sleep 2; $(CC) -c slow.c
END
    record -- make -s -j2
    assert_json <(table advice) '.[] | select(.kind == "reorder") | .subject == "slow.c" and $wait >= 0.4 and (.seconds - $wait | fabs < 0.1)' \
        --argjson wait "$(table steps | jq '.[] | select(.source == "slow.c").slot_wait_seconds')"
}

test_memory_is_summed_over_the_steps_that_run_at_once() {
    build_memory_user
    cat >Makefile <<'END'
last: a b c ; cat $^ >$@; ./hold 150 0
a b c: ; ./hold 100 700; echo $@ >$@
END
    record -- make -s -j2
    assert_json <(metric build.peak_memory_bytes) '. / 1048576 | . > 200 and . < 220'
    assert_json <(table parallelism) 'map(.peak_memory_bytes / 1048576) | (map(. > 200) | index(true)) < (map(. > 100 and . < 120) | rindex(true)) and max > 200'
    # The last step follows one of the others, and takes its slot.
    buildstats report buildstats-out --memory 290MiB >report.txt
    assert_contains report.txt 'up to -j2 fits in 290 MiB'
    buildstats report buildstats-out --memory 120MiB >report.txt
    assert_contains report.txt 'not even -j1 fits'
    assert_status 2 buildstats report buildstats-out --memory 12
    assert_contains stderr 'a size with its unit'
}

# The kernel gives a child at least the peak of the process that it was forked from.
test_a_step_does_not_inherit_the_memory_of_its_tool() {
    need python3
    build_memory_user
    record -- python3 -c 'import subprocess
block = b"x" * (300 << 20)
for name in "ab": subprocess.run(["sh", "-c", "./hold 20 0; $CC -c hold.c -o $0.o", name], check=True)'
    assert_json <(table steps) 'map(select(.kind == "compile").peak_rss_bytes / 1048576) | length == 2 and all(. > 20 and . < 100)'
}

test_a_static_program_is_known_through_its_parent() {
    cat >copy.c <<'END'
#include <stdio.h>
#include <time.h>
int main(int argc, char **argv) {
    while (argc == 3 && clock() < CLOCKS_PER_SEC * 0.26) {}
    FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
    for (int byte; (byte = getc(in)) != EOF;) putc(byte, out);
    return argc - 3;
}
END
    "$CC" -static copy.c -o copy
    record -- sh -c 'sleep 0.1; sh -c "echo int x\; >input.c"; ./copy input.c output.c; $CC -c output.c; ./copy input.c other.c extra || true'
    assert_json <(table critical_path) 'map(.output) == ["input.c", "output.c", "output.o"] and (.[1] | .program_name == "copy" and .cpu_seconds >= 0.25 and .peak_rss_bytes > 0)'
    assert_json <(table steps) 'map(select(.program_name == "copy").exit_status) | sort == [0, 1]'
}

test_lto_is_part_of_its_link() {
    need make
    use_fixture small
    "$CC" -O2 -flto -c main.c used.c
    printf 'app: ; $(CC) -O2 -flto=2 -flto-partition=max main.o used.o -o $@\n' >Makefile
    record --jfr -- make -s
    assert_json <(table steps) 'map(.kind) | sort == ["build_tool", "link"]'
    buildstats export chrome-trace buildstats-out -o trace.json
    assert_valid chrome-trace trace.json
    assert_json trace.json '.traceEvents | (.[] | select(.cat == "step")) as $step | map(select(.cat == "link" or .cat == "unit")) |
        length > 2 and all(.ts >= $step.ts and .ts + .dur <= $step.ts + $step.dur) and (map(select(.tid == $step.tid)) | length >= 2)'
}

test_configure_is_one_step() {
    need autoconf
    printf 'AC_INIT([a], [1])\nAC_PROG_CC\nAC_CHECK_HEADERS([stdio.h])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n' >configure.ac
    echo 'main.o: ; @CC@ -c main.c' >Makefile.in
    echo 'int main(void) { return 0; }' >main.c
    autoconf
    record -- sh -c './configure -q && make -s'
    assert_json <(table critical_path) 'map(.kind) == ["configure", "compile"] and .[0].output == "Makefile"'
    assert_json <(table steps) 'length == 4'
}

test_a_cache_makes_no_dependency_between_steps() {
    need ccache python3
    export CCACHE_DIR=$PWD/cache
    echo 'int a;' >a.c
    echo 'int b;' >b.c
    echo 'value = 1' >module.py
    unset PYTHONDONTWRITEBYTECODE
    record -- sh -c 'ccache $CC -c a.c; ccache $CC -c b.c; python3 -c "import module"; python3 -c "import module"'
    assert_json buildstats-out/build.buildstats.json '.steps.rows == 5 and .dependencies == null'
}

test_a_killed_build_leaves_its_steps() {
    cat >Makefile <<'END'
last: first ; touch started; sleep 100
first: ; echo made >$@
END
    setsid buildstats run -- make -s &
    local group=$!
    until [[ -e started ]]; do sleep 0.05; done
    kill -KILL -- "-$group"
    wait "$group" || true
    # As a write that the signal cut short.
    head -c 20 buildstats-out/records/.processes-* >partial
    cat partial >>"$(echo buildstats-out/records/.processes-*)"
    assert_json <(table steps) 'map([.output, .state]) | contains([["first", ""]]) and (map(select(.[1] == "unfinished")) | length == 2)'
    assert_equal null "$(metric build.wall_secs)"
    record -- true
    assert_json <(table steps) 'map(.program_name) == ["true"]'
}

test_steps_are_in_traces_and_are_redacted() {
    need jfr
    write_generated_project
    record --jfr -- make -s -j2
    jfr print --json --events buildstats.Step buildstats-out/build.jfr >events.json
    assert_json events.json '.recording.events | map(.values.output) | sort == ["app", "generated.h", "main.o", "side.o"]'
    assert_equal "$(table steps)" "$(table steps buildstats-out/build.jfr)"
    buildstats export chrome-trace buildstats-out -o trace.json
    assert_valid chrome-trace trace.json
    assert_json trace.json '.traceEvents | (map(select(.cat == "critical_path")) | length == 3) and any(.ph == "C" and .args.bytes > 0)'
    buildstats report buildstats-out --redact --format json -o redacted.json
    assert_lacks redacted.json generate.sh
    assert_lacks redacted.json generated.h
    assert_json <(table critical_path redacted.json) 'map(.kind) == ["generate", "compile", "link"]'
}

test_a_slower_generator_is_named_by_diff_and_check() {
    write_generated_project
    echo 'all: app other' | cat - Makefile >rules && mv rules Makefile
    echo 'other: main.o side.o ; $(CC) $^ -o $@' >>Makefile
    sed -i 's/sleep 1/sleep 0/' generate.sh
    record --out old -- make -s -j2
    sed -i 's/sleep 0/sleep 3/' generate.sh
    record --out new -- make -s -j2 -B
    buildstats diff old/build.buildstats.json new --format json -o diff.json
    assert_valid diff diff.json
    assert_json diff.json '.causes[] | select(.kind == "steps").rows[0].name == "generate.sh → generated.h"'
    local name
    for name in wall critical_path; do
        assert_status 1 buildstats check new --baseline old/build.buildstats.json --limit "build.${name}_secs<=+1s" --format json
        assert_json stdout '.limits | length == 1 and (.[0].cause | contains("step generate.sh → generated.h +"))'
    done
}

test_the_steps_of_two_runs_are_not_mixed() {
    echo 'int a;' >a.c
    echo 'int b;' >b.c
    record --out first -- "$CC" -c a.c
    record --out second -- "$CC" -c b.c
    assert_equal null "$(metric build.critical_path_secs first second)"
    assert_equal "$(table steps first)" "$(table steps first first)"
}

test_a_report_with_impossible_steps_is_refused() {
    write_generated_project
    sed -i 's/sleep 1/:/' generate.sh
    record -- make -s
    local change
    for change in '.steps.parent = 3' '.steps.wall_us = -5' '.dependencies.prerequisite = 4' '.dependencies.dependent = 99' 'del(.process)'; do
        jq "$change" buildstats-out/build.buildstats.json >broken.json
        assert_status 2 buildstats report broken.json
        assert_contains stderr 'broken.json'
    done
}

test_a_process_in_a_seccomp_sandbox_is_left_alone() {
    cat >sandboxed.c <<'END'
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
int main(void) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    exit(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) ? 1 : 7);
}
END
    "$CC" sandboxed.c -o sandboxed
    assert_status 7 buildstats run -- ./sandboxed
}

run_tests "$@"
