#include "commands/compare/paired_runs.h"

#include "analysis/diff/unit_pairs.h"
#include "commands/run/instruction_counter.h"
#include "export/metrics/times.h"
#include "input/inputs.h"
#include "model/column_table.h"
#include "model/merge.h"
#include "util/clock.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/path.h"
#include "util/scratch.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

struct bs_unit_tuple *bs_match_units(const struct bs_candidate *candidates) {
    struct bs_unit_tuple *tuples = nullptr;
    bs_each (command, candidates->commands)
        arrput(tuples, (struct bs_unit_tuple){});
    struct bs_scope first = bs_create_scope(candidates->builds, nullptr);
    bs_each (candidate, candidates) {
        struct bs_scope own = bs_create_scope(candidate->builds, nullptr);
        BS_AUTO_ARRAY struct bs_unit_pair *pairs = bs_pair_units(&first, &own);
        bs_each (pair, pairs)
            if (candidate->commands[pair->after - own.report->units].directory)
                arrput(tuples[pair->before - first.report->units].unit_indexes,
                       pair->after - own.report->units);
        bs_free_scope(&own);
    }
    bs_free_scope(&first);
    for (ptrdiff_t i = arrlen(tuples) - 1; i >= 0; i--) {
        if (arrlen(tuples[i].unit_indexes) != arrlen(candidates)) {
            arrfree(tuples[i].unit_indexes);
            arrdelswap(tuples, i);
        }
    }
    return tuples;
}

void bs_free_unit_tuples(struct bs_unit_tuple *tuples) {
    bs_each (tuple, tuples)
        arrfree(tuple->unit_indexes);
    arrfree(tuples);
}

double bs_measure_paired_share(const struct bs_candidate *candidates,
                               const struct bs_unit_tuple *tuples) {
    double share = 1;
    bs_each (candidate, candidates) {
        struct bs_scope scope = bs_create_scope(candidate->builds, nullptr);
        double paired_us = 0;
        bs_each (tuple, tuples)
            paired_us +=
                (double)candidate->builds->units[tuple->unit_indexes[candidate - candidates]]
                    .process.cpu_us;
        share = fmin(share, paired_us / (double)bs_compute_times(&scope).compile_cpu_us);
        bs_free_scope(&scope);
    }
    return share;
}

struct round {
    struct bs_candidate *candidates;
    const struct bs_unit_tuple *tuples;
    bs_string_id directory;
    int64_t *instructions; // for each tuple and candidate, in shared memory
};

static bs_string_id get_records_directory(const struct round *round, ptrdiff_t side) {
    return bs_format("%s/%03td", round->directory, side);
}

// A counter includes all later children of its process, so each compile needs a parent of its own.
[[noreturn]] static void supervise_compile(const struct round *round, ptrdiff_t tuple,
                                           ptrdiff_t side) {
    const bs_string_id records = get_records_directory(round, side);
    const int counter = bs_open_instruction_counter();
    const pid_t child = fork();
    if (child == 0)
        bs_exec_compile(&round->candidates[side].commands[round->tuples[tuple].unit_indexes[side]],
                        "-c", bs_format("%s/%td.o", records, tuple), records);
    waitpid(child, nullptr, 0);
    round->instructions[(tuple * arrlen(round->candidates)) + side] =
        bs_close_instruction_counter(counter);
    _exit(0);
}

// The candidate that starts first changes with each tuple and each round.
[[noreturn]] static void run_worker(const struct round *round, int core,
                                    atomic_ptrdiff_t *next_tuple) {
    cpu_set_t cores = {};
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    const ptrdiff_t side_count = arrlen(round->candidates);
    for (ptrdiff_t tuple = 0; (tuple = (*next_tuple)++) < arrlen(round->tuples);) {
        for (ptrdiff_t i = 0; i < side_count; i++)
            if (fork() == 0)
                supervise_compile(round, tuple,
                                  (i + tuple + arrlen(round->candidates->runs)) % side_count);
        while (wait(nullptr) > 0) {
        }
    }
    _exit(0);
}

// As many compiles run at once as the build was seen to run, so they fit in memory.
static void run_compiles(const struct round *round, atomic_ptrdiff_t *next_tuple) {
    cpu_set_t allowed = {};
    sched_getaffinity(0, sizeof allowed, &allowed);
    const int64_t max_worker_count =
        round->candidates->builds->job_limit / MAX(arrlen(round->candidates), 1);
    BS_AUTO_ARRAY pid_t *workers = nullptr;
    (void)fflush(nullptr);
    for (int core = CPU_SETSIZE - 1; core >= 0 && (!workers || arrlen(workers) < max_worker_count);
         core--) {
        if (!CPU_ISSET(core, &allowed))
            continue;
        arrput(workers, fork());
        if (arrlast(workers) == 0)
            run_worker(round, core, next_tuple);
    }
    bs_each (worker, workers)
        waitpid(*worker, nullptr, 0);
}

// The functions of the build keep their rows, which its other tables refer to.
static void adopt_times(struct bs_unit *unit, struct bs_unit *timed) {
    unit->is_reused = false;
    unit->process = timed->process;
    unit->gc_us = timed->gc_us;
    bs_free_column_table(&unit->passes.columns);
    struct bs_unit_rows rows = {.passes = bs_take_rows(&timed->passes.columns),
                                .functions = bs_take_rows(&unit->functions.columns)};
    BS_DECODED_ROWS(timed_functions, timed->functions);
    struct bs_hash_map indexes = {};
    bs_each (function, timed_functions)
        bs_map_set(&indexes, (uint64_t)function->id, function - timed_functions);
    bs_each (function, rows.functions) {
        const ptrdiff_t index = bs_map_find(&indexes, (uint64_t)function->id);
        function->us = index < 0 ? 0 : timed_functions[index].us;
        function->pass = index < 0 ? nullptr : timed_functions[index].pass;
    }
    bs_map_free(&indexes);
    bs_move_rows_to_unit(&rows, unit);
}

// For each tuple, the unit that this round recorded, or null. One whose work differs from the
// build's met other headers, such as a precompiled one of another candidate. The caller frees it.
static struct bs_unit **index_timed_units(const struct round *round, ptrdiff_t side,
                                          const struct bs_report *records) {
    const double max_difference = 0.05;
    struct bs_unit **units = (struct bs_unit **)bs_allocate(arrlenu(round->tuples), sizeof *units);
    bs_each (unit, records->units) {
        const size_t tuple = strtoul(bs_path_get_file_name(unit->object.path), nullptr, 10);
        const struct bs_unit *built =
            tuple < arrlenu(round->tuples)
                ? &round->candidates[side].builds->units[round->tuples[tuple].unit_indexes[side]]
                : nullptr;
        if (built &&
            !(fabs((bs_get_total_work(unit) / bs_get_total_work(built)) - 1) > max_difference))
            units[tuple] = unit;
    }
    return units;
}

// The run is the untimed build with this round's times. All else counts as built earlier.
static void save_run(const struct round *round, ptrdiff_t side, struct bs_unit **timed_units,
                     bs_string_id run_id) {
    struct bs_candidate *candidate = &round->candidates[side];
    const bs_string_id path = bs_format("%s/" BS_REPORT_FILE, candidate->out);
    struct bs_error error = {};
    struct bs_report report = bs_load_inputs((char *const *)&path, 1, &error);
    bs_exit_on_error(&error);
    report.run = run_id;
    report.process =
        (struct bs_process){BS_UNAVAILABLE, BS_UNAVAILABLE, BS_UNAVAILABLE, BS_UNAVAILABLE, 0};
    arrfree(report.steps);
    arrfree(report.dependencies);
    bs_clear_step_indexes(&report);
    struct bs_hash_map units = {};
    bs_each (unit, report.units) {
        unit->is_reused = true;
        bs_map_set(&units, bs_pointer_key(unit->object.path), unit - report.units);
    }
    bs_each (unit, report.basic_units)
        unit->is_reused = true;
    bs_each (image, report.images)
        image->is_reused = true;
    for (ptrdiff_t tuple = 0; tuple < arrlen(round->tuples); tuple++) {
        const ptrdiff_t index = bs_map_find(
            &units,
            bs_pointer_key(
                candidate->builds->units[round->tuples[tuple].unit_indexes[side]].object.path));
        if (!timed_units[tuple] || index < 0)
            continue;
        adopt_times(&report.units[index], timed_units[tuple]);
        const int64_t instructions =
            round->instructions[(tuple * arrlen(round->candidates)) + side];
        report.process.instructions = instructions < 0 || report.process.instructions < 0
                                          ? BS_UNAVAILABLE
                                          : report.process.instructions + instructions;
    }
    bs_map_free(&units);
    bs_save_run(candidate, &report);
    bs_free_report(&report);
}

void bs_run_paired_round(struct bs_candidate *candidates, struct bs_unit_tuple **tuples,
                         bs_string_id scratch) {
    const ptrdiff_t side_count = arrlen(candidates);
    const size_t shared_bytes = ((arrlenu(*tuples) * (size_t)side_count) + 1) * sizeof(int64_t);
    int64_t *shared =
        mmap(nullptr, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        bs_raise_out_of_memory();
    const struct round round = {candidates, *tuples, bs_format("%s/round", scratch), shared + 1};
    struct bs_error error = {};
    for (ptrdiff_t side = 0; side < side_count; side++)
        bs_make_directories(get_records_directory(&round, side), &error);
    bs_exit_on_error(&error);
    run_compiles(&round, (atomic_ptrdiff_t *)shared);
    struct bs_report *records = nullptr;
    BS_AUTO_ARRAY struct bs_unit ***timed_units = nullptr;
    for (ptrdiff_t side = 0; side < side_count; side++) {
        arrput(records,
               bs_read_records(get_records_directory(&round, side), nullptr, nullptr, &error));
        arrput(timed_units, index_timed_units(&round, side, &arrlast(records)));
    }
    bs_exit_on_error(&error);
    struct bs_unit_tuple *kept = nullptr;
    for (ptrdiff_t tuple = 0; tuple < arrlen(round.tuples); tuple++) {
        bool is_complete = true;
        bs_each (units, timed_units)
            is_complete = is_complete && (*units)[tuple];
        if (!is_complete && candidates->runs)
            bs_exit_with_error("%s did not compile as it did in the first round",
                               candidates->builds->units[*round.tuples[tuple].unit_indexes].source);
        bs_each (units, is_complete ? nullptr : timed_units)
            (*units)[tuple] = nullptr;
        if (is_complete)
            arrput(kept, round.tuples[tuple]);
    }
    const bs_string_id run_id =
        bs_format("%llx-%x", (long long)bs_read_clock_ns(CLOCK_REALTIME) / 1000, getpid());
    for (ptrdiff_t side = 0; side < side_count; side++)
        save_run(&round, side, timed_units[side], run_id);
    for (ptrdiff_t tuple = 0; tuple < arrlen(*tuples); tuple++)
        if (!timed_units[0][tuple])
            arrfree((*tuples)[tuple].unit_indexes);
    arrfree(*tuples);
    *tuples = kept;
    bs_each (units, timed_units)
        free((void *)*units);
    bs_free_reports(records);
    munmap(shared, shared_bytes);
    bs_remove_scratch_directory(round.directory);
}
