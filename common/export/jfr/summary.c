// The events that are about the whole build. Those without a duration stand at its start.
#include "export/jfr/events.h"

#include "export/metrics/counters.h"
#include "export/metrics/metrics.h"
#include "model/column_table.h"
#include "model/section_names.h"
#include "util/array.h"

#include <math.h>
#include <sys/param.h>

static void put_build(struct bs_jfr_events *events, const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    const int64_t cpu_us =
        times.compiles + times.links ? times.compile_cpu_us + times.link_cpu_us : BS_UNAVAILABLE;
    bs_jfr_put_event(
        events, BS_JFR_BUILD,
        (uint64_t[]){
            0, (uint64_t)events->timeline.length_us, bs_jfr_encode_measurement(cpu_us),
            bs_jfr_encode_measurement(MAX(times.compile_peak_rss_bytes, times.link_peak_rss_bytes)),
            (uint64_t)times.compiles, (uint64_t)times.links,
            bs_jfr_encode_measurement(scope->report->exit_status),
            (uint64_t)events->sample_interval_us});
}

// Rows that add up two numbers under a name and a class: a stage or an area.
struct sums {
    struct sum {
        bs_string_id name;
        uint8_t class;
        uint64_t first, second;
    } *rows;
    struct bs_hash_map positions;
};

static void add_value(struct sums *sums, struct sum more) {
    const ptrdiff_t row = bs_map_get_or_insert(
        &sums->positions, bs_combine_keys(bs_pointer_key(more.name), more.class),
        arrlen(sums->rows));
    if (row == arrlen(sums->rows))
        arrput(sums->rows, ((struct sum){more.name, more.class}));
    sums->rows[row].first += more.first;
    sums->rows[row].second += more.second;
}

static void free_sums(struct sums *sums) {
    arrfree(sums->rows);
    bs_map_free(&sums->positions);
}

// A compiler has hundreds of passes, whose names would be most of a short recording. Those that
// took less than a sample's interval share one total for each phase.
static void put_pass_totals(struct bs_jfr_events *events) {
    struct sums all = {};
    bs_each (job, events->timeline.jobs)
        if (job->unit)
            bs_each_row (pass, job->unit->passes)
                add_value(&all, (struct sum){pass->name, pass->stage, (uint64_t)MAX(pass->us, 0),
                                             (uint64_t)MAX(pass->runs, 0)});
    const bs_string_id rest = bs_intern("(other passes)");
    struct sums shown = {};
    bs_each (pass, all.rows) {
        if (pass->first < (uint64_t)events->sample_interval_us)
            pass->name = rest;
        add_value(&shown, *pass);
    }
    bs_each (pass, shown.rows)
        bs_jfr_put_event(
            events, BS_JFR_PASS_TOTAL,
            (uint64_t[]){0, bs_jfr_intern_symbol(&events->pools, bs_stage_names[pass->class]),
                         bs_jfr_intern_symbol(&events->pools, pass->name), pass->first,
                         pass->second});
    free_sums(&all);
    free_sums(&shown);
}

static void put_checks(struct bs_jfr_events *events, const struct bs_scope *scope, uint64_t image) {
    enum { FIRST_POINT = 4 };
    const struct bs_check_counts counts = bs_count_checks(scope);
    for (int kind = BS_NULL_POINTER; kind < BS_VIRTUAL_CALL; kind++) {
        if (!counts.instrumented[kind])
            continue;
        uint64_t values[FIRST_POINT + BS_POINT_COUNT] = {
            0, image, bs_jfr_intern_symbol(&events->pools, bs_kind_names[kind]),
            !arrlen(scope->missing)};
        for (int point = 0; point < BS_POINT_COUNT; point++)
            values[FIRST_POINT + point] = bs_jfr_encode_measurement(counts.alive[kind][point]);
        bs_jfr_put_event(events, BS_JFR_CHECKS, values);
    }
}

// Times and checks have events of their own.
static bool is_counter(const struct bs_metric *metric) {
    return metric->quality != BS_NOT_AVAILABLE && metric->value < 0x1p63 &&
           !bs_metric_is_noisy(metric->name) &&
           !bs_matches_any(metric->name, "total_*_before_* total_*_after_*");
}

static void put_counters(struct bs_jfr_events *events, const struct bs_scope *scope) {
    const uint64_t image =
        scope->image ? bs_jfr_intern_symbol(&events->pools, scope->image->name) : 0;
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    bs_each (metric, metrics)
        if (is_counter(metric))
            bs_jfr_put_event(
                events, BS_JFR_COUNTER,
                (uint64_t[]){0, image, bs_jfr_intern_symbol(&events->pools, metric->name),
                             (uint64_t)round(metric->value), metric->quality == BS_EXACT});
    put_checks(events, scope, image);
}

// An object has a section for each inline function. They are added up as a link would.
static void put_sections(struct bs_jfr_events *events, const struct bs_image *image) {
    struct sums sums = {};
    bs_each (section, image->sections) {
        const bs_string_id folded =
            image->kind == BS_RELOCATABLE ? bs_get_standard_section(section->name) : nullptr;
        add_value(&sums, (struct sum){folded ? folded : section->name, section->area,
                                      (uint64_t)MAX(section->bytes, 0),
                                      (uint64_t)MAX(section->memory_bytes, 0)});
    }
    struct bs_jfr_pools *pools = &events->pools;
    bs_each (section, sums.rows)
        bs_jfr_put_event(events, BS_JFR_SECTION,
                         (uint64_t[]){0, bs_jfr_intern_symbol(pools, image->name),
                                      bs_jfr_intern_symbol(pools, section->name),
                                      bs_jfr_intern_symbol(pools, bs_area_names[section->class]),
                                      section->first, section->second});
    free_sums(&sums);
}

void bs_jfr_put_summary(struct bs_jfr_events *events, const struct bs_scope *scope) {
    put_build(events, scope);
    put_pass_totals(events);
    put_counters(events, scope);
    if (scope->image) {
        put_sections(events, scope->image);
        return;
    }
    const struct bs_image **images = bs_list_final_images(scope->report);
    bs_each (image, images) {
        struct bs_scope part = bs_create_scope(scope->report, *image);
        put_counters(events, &part);
        put_sections(events, *image);
        bs_free_scope(&part);
    }
    arrfree(images);
}
