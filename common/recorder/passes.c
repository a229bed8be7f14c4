// The unit's clock. Each moment goes to exactly one pass, so self times sum to the unit's time.
#include "recorder/state.h"

#include "util/array.h"

#include "recorder/usage.h"

struct bs_recorder *bs_create_recorder(int64_t threshold_us, bool whole_process,
                                       bs_clock *read_clock) {
    BS_ERROR_BOUNDARY(nullptr);
    struct bs_recorder *recorder = bs_allocate(1, sizeof *recorder);
    recorder->read_clock = read_clock;
    // The kernel keeps no precise start time, but a starting process mostly computes.
    const int64_t used_ns =
        bs_read_clock(recorder, whole_process ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID);
    const int64_t start_up_ns = whole_process ? used_ns : 0;
    recorder->whole_process = whole_process;
    recorder->origin_cpu_ns = used_ns;
    recorder->origin_ns = recorder->last_ns = recorder->open_stage_ns =
        bs_read_clock(recorder, CLOCK_MONOTONIC) - start_up_ns;
    recorder->threshold_ns = threshold_us < 0 ? INT64_MAX : threshold_us * 1000;
    recorder->unit = bs_create_unit();
    recorder->unit.process.start_us =
        (bs_read_clock(recorder, CLOCK_REALTIME) - start_up_ns) / 1000;
    recorder->unit.threshold_us = threshold_us;
    recorder->unit.gc_count = 0;
    recorder->unit.type_count = recorder->unit.field_count = recorder->unit.method_count = 0;
    recorder->parsing = bs_get_pass_slot(recorder, bs_intern("(parsing)"), BS_STAGE_FRONTEND);
    recorder->preprocessing =
        bs_get_pass_slot(recorder, bs_intern("(preprocessing)"), BS_STAGE_FRONTEND);
    recorder->instantiating =
        bs_get_pass_slot(recorder, bs_intern("(template instantiation)"), BS_STAGE_FRONTEND);
    arrput(recorder->inclusions, (struct bs_inclusion){});
    bs_record_named_time(recorder, "(start-up)", BS_STAGE_SETUP);
    return recorder;
}

struct bs_unit *bs_recorder_get_unit(struct bs_recorder *recorder) {
    return &recorder->unit;
}

bs_slot bs_get_pass_slot(struct bs_recorder *recorder, bs_string_id name, enum bs_stage stage) {
    BS_ERROR_BOUNDARY(0);
    const ptrdiff_t slot = bs_map_get_or_insert(&recorder->pass_slots, bs_pointer_key(name) + stage,
                                                arrlen(recorder->passes));
    if (slot == arrlen(recorder->passes))
        arrput(recorder->passes,
               ((struct bs_timed_pass){{.name = name, .stage = stage, .changed = BS_UNAVAILABLE}}));
    return (bs_slot)slot;
}

int64_t bs_read_system_time(struct bs_recorder *recorder) {
    const uint64_t ticks = bs_read_ticks();
    const int64_t ns = bs_read_clock(recorder, CLOCK_MONOTONIC);
    if (!recorder->read_clock)
        bs_synchronize_clock(&recorder->clock, ticks, ns, bs_read_ticks());
    return ns;
}

[[gnu::always_inline]] static inline void add_time(struct bs_recorder *recorder, bs_slot pass,
                                                   bs_slot function, int changed) {
    const int64_t ns = bs_charge_time(recorder, pass);
    if (function != BS_NO_SLOT) {
        struct bs_function_timing *timing = &recorder->function_timings[function];
        timing->total_ns += ns;
        if (ns > timing->longest_run_ns) {
            timing->longest_run_ns = ns;
            timing->longest_pass = pass;
        }
    }
    if (__builtin_expect(ns >= recorder->threshold_ns, false)) {
        const struct bs_pass *row = &recorder->passes[pass].pass;
        bs_keep_span(
            recorder,
            (struct bs_span){.name = row->name, .stage = row->stage, .changed = (int8_t)changed},
            function, ns);
    }
}

[[gnu::hot]] void bs_record_pass_run(struct bs_recorder *recorder, bs_slot pass, bs_slot function,
                                     int changed) {
    struct bs_pass *row = &recorder->passes[pass].pass;
    row->runs++;
    if (changed >= 0)
        row->changed += changed + (row->changed < 0);
    add_time(recorder, pass, function, changed);
}

[[gnu::hot]] void bs_record_time(struct bs_recorder *recorder, bs_slot pass, bs_slot function) {
    add_time(recorder, pass, function, BS_UNAVAILABLE);
}

void bs_record_named_time(struct bs_recorder *recorder, const char *name, enum bs_stage stage) {
    BS_ERROR_BOUNDARY();
    bs_record_time(recorder, bs_get_pass_slot(recorder, bs_intern(name), stage), BS_NO_SLOT);
}

void bs_record_collection(struct bs_recorder *recorder, enum bs_stage stage) {
    BS_ERROR_BOUNDARY();
    const bs_string_id name = bs_intern("(garbage collection)");
    const bs_slot pass = bs_get_pass_slot(recorder, name, stage);
    const int64_t ns = bs_charge_time(recorder, pass);
    recorder->passes[pass].pass.runs++;
    recorder->unit.gc_count++;
    recorder->gc_ns += ns;
    bs_keep_span(recorder,
                 (struct bs_span){
                     .name = name, .kind = BS_SPAN_GC, .stage = stage, .changed = BS_UNAVAILABLE},
                 BS_NO_SLOT, ns);
}

// Rounds the running sum, so that the rounded rows add up exactly.
static void finish_passes(struct bs_recorder *recorder) {
    int64_t sum_ns = 0;
    int64_t sum_us = 0;
    bs_each (timed, recorder->passes) {
        if (!timed->ns && !timed->pass.runs)
            continue;
        sum_ns += timed->ns;
        timed->pass.us = bs_round_to_us(sum_ns) - sum_us;
        sum_us += timed->pass.us;
        arrput(recorder->rows.passes, timed->pass);
    }
    recorder->unit.process.wall_us = sum_us;
    arrfree(recorder->passes);
}

struct bs_unit bs_recorder_finish(struct bs_recorder *recorder) {
    BS_ERROR_BOUNDARY((struct bs_unit){});
    bs_mask_function_names(recorder);
    bs_finish_timeline(recorder);
    bs_finish_sites(recorder);
    bs_finish_remarks(recorder);
    bs_finish_functions(recorder);
    bs_finish_counters(recorder);
    finish_passes(recorder);
    struct bs_unit unit = recorder->unit;
    bs_move_rows_to_unit(&recorder->rows, &unit);
    unit.gc_us = bs_round_to_us(recorder->gc_ns);
    bs_measure_usage(&unit.process);
    if (!recorder->whole_process)
        unit.process.cpu_us =
            (bs_read_clock(recorder, CLOCK_THREAD_CPUTIME_ID) - recorder->origin_cpu_ns) / 1000;
    bs_map_free(&recorder->pass_slots);
    bs_map_free(&recorder->resolved_directories);
    arrfree(recorder->inclusions);
    free(recorder);
    return unit;
}
