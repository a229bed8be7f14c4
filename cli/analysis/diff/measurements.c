#include "analysis/diff/measurements.h"

#include "analysis/function_times.h"
#include "analysis/hot_spots.h"
#include "analysis/pass_times.h"
#include "analysis/sizes.h"
#include "analysis/unit_labels.h"
#include "export/metrics/critical_path.h"
#include "export/metrics/times.h"
#include "util/array.h"

#include <sys/param.h>

enum bs_measure bs_get_breakdown_measure(enum bs_breakdown breakdown) {
    static const enum bs_measure measures[BS_FUNCTION_CHECKS + 1] = {
        [BS_UNIT_BYTES] = BS_BYTES,    [BS_SYMBOL_BYTES] = BS_BYTES,
        [BS_SECTION_BYTES] = BS_BYTES, [BS_UNIT_PEAK_RSS] = BS_BYTES,
        [BS_FAMILY_TIME] = BS_SECONDS, [BS_COMPILE_TIME] = BS_SECONDS,
        [BS_STAGE_TIME] = BS_SECONDS,  [BS_FUNCTION_TIME] = BS_SECONDS,
        [BS_PASS_TIME] = BS_SECONDS,   [BS_UNIT_CPU_TIME] = BS_SECONDS,
        [BS_STEP_TIME] = BS_SECONDS,   [BS_STEP_CPU_TIME] = BS_SECONDS,
        [BS_STEP_PEAK_RSS] = BS_BYTES, [BS_CRITICAL_STEP_TIME] = BS_SECONDS,
    };
    return measures[breakdown];
}

static int64_t get_part_bytes(const struct bs_sizes *sizes, enum bs_size_part part) {
    const int64_t bytes[] = {
        [BS_FILE_BYTES] = sizes->file_bytes,
        [BS_CODE_BYTES] = sizes->code_bytes,
        [BS_DATA_BYTES] = sizes->data_bytes,
        [BS_BSS_BYTES] = sizes->bss_bytes,
        [BS_RAM_BYTES] = sizes->ram_bytes,
        [BS_FILE_AND_BSS_BYTES] = sizes->file_bytes + MAX(sizes->bss_bytes, 0),
    };
    return bytes[part];
}

// An alias has no bytes to change.
static void add_sizes(struct bs_measurement **list, struct bs_size_row *rows,
                      enum bs_size_part part) {
    bs_each (row, rows) {
        const int64_t bytes = get_part_bytes(&row->sizes, part);
        if (bytes >= 0 && row->sharing != BS_ALIAS)
            arrput(*list, ((struct bs_measurement){row->name, row->owner, row->shared_with,
                                                   row->is_synthetic, (double)bytes}));
    }
    arrfree(rows);
}

static void add_sections(struct bs_measurement **list, const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_section_size *sections = bs_measure_sections(scope);
    bs_each (section, sections)
        arrput(*list,
               ((struct bs_measurement){section->name, .value = (double)section->file_bytes}));
}

static void add_families(struct bs_measurement **list, const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    for (int family = 0; family < BS_FAMILY_COUNT; family++)
        if (times.family_us[family])
            arrput(*list,
                   ((struct bs_measurement){bs_intern(bs_family_names[family]),
                                            .value = (double)times.family_us[family] / 1e6}));
}

static void add_stages(struct bs_measurement **list, const struct bs_scope *scope) {
    const struct bs_times times = bs_compute_times(scope);
    for (int stage = 0; stage < BS_STAGE_COUNT; stage++)
        if (times.stage_us[stage])
            arrput(*list, ((struct bs_measurement){bs_intern(bs_stage_names[stage]),
                                                   .value = (double)times.stage_us[stage] / 1e6}));
}

static void add_functions(struct bs_measurement **list, const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_function_time *functions =
        bs_measure_functions(scope, BS_ALL_FUNCTIONS);
    bs_each (function, functions)
        if (function->name && function->is_timed)
            arrput(*list,
                   ((struct bs_measurement){
                       function->name, function->copy_count == 1 ? function->unit->source : nullptr,
                       .value = function->us / 1e6}));
}

static int compare_passes(const void *first, const void *second) {
    return bs_order(((const struct bs_pass_time *)second)->us,
                    ((const struct bs_pass_time *)first)->us);
}

// Sorted, so that the slowest of the passes that pair as one names them.
static void add_passes(struct bs_measurement **list, const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_pass_time *passes = bs_measure_passes(scope);
    bs_sort(passes, compare_passes);
    bs_each (pass, passes)
        arrput(*list, ((struct bs_measurement){pass->name, bs_intern(bs_family_names[pass->family]),
                                               .value = pass->us / 1e6}));
}

// Negative if the unit has none.
static double get_unit_value(const struct bs_unit *unit, enum bs_breakdown breakdown) {
    if (breakdown == BS_UNIT_CPU_TIME || breakdown == BS_UNIT_PEAK_RSS)
        return unit->is_reused                 ? BS_UNAVAILABLE
               : breakdown == BS_UNIT_CPU_TIME ? (double)unit->process.cpu_us / 1e6
                                               : (double)unit->process.peak_rss_bytes;
    return (double)(breakdown == BS_UNIT_TYPES    ? unit->type_count
                    : breakdown == BS_UNIT_FIELDS ? unit->field_count
                                                  : unit->method_count);
}

// Counts of definitions sum over the compiles of one source.
static void add_units(struct bs_measurement **list, const struct bs_scope *scope,
                      enum bs_breakdown breakdown) {
    struct bs_unit_labels labels = bs_create_unit_labels(scope);
    const struct bs_unit **const lists[] = {scope->units, scope->basic_units};
    bs_each_fixed (units, lists) {
        bs_each (unit, *units) {
            const double value = get_unit_value(*unit, breakdown);
            if (value >= 0)
                arrput(*list, ((struct bs_measurement){breakdown >= BS_UNIT_TYPES
                                                           ? (*unit)->source
                                                           : bs_get_unit_label(&labels, *unit),
                                                       .value = value}));
        }
    }
    bs_free_unit_labels(&labels);
}

// Without the compiler's name and the number of outputs, which can differ between two builds.
static void add_step(struct bs_measurement **list, const struct bs_step *step,
                     enum bs_breakdown breakdown) {
    const bs_string_id name = !step->output ? step->program
                              : step->kind <= BS_STEP_ARCHIVE
                                  ? step->output
                                  : bs_format("%s → %s", step->program, step->output);
    const double value =
        breakdown == BS_STEP_PEAK_RSS
            ? (double)step->peak_rss_bytes
            : (double)(breakdown == BS_STEP_CPU_TIME ? step->cpu_us : bs_get_own_time(step)) / 1e6;
    if (value >= 0)
        arrput(*list, ((struct bs_measurement){name, .value = value}));
}

static void add_steps(struct bs_measurement **list, const struct bs_scope *scope,
                      enum bs_breakdown breakdown) {
    const struct bs_step *steps = bs_get_scope_steps(scope);
    BS_AUTO_ARRAY struct bs_critical_step *path =
        breakdown == BS_CRITICAL_STEP_TIME ? bs_list_critical_steps(scope) : nullptr;
    bs_each (step, path)
        add_step(list, &steps[step->index], breakdown);
    bs_each (step, breakdown == BS_CRITICAL_STEP_TIME ? nullptr : steps)
        add_step(list, step, breakdown);
}

static void add_hot_spots(struct bs_measurement **list, const struct bs_scope *scope) {
    BS_AUTO_ARRAY struct bs_hot_spot *spots = bs_find_hot_spots(scope);
    bs_each (spot, spots)
        arrput(*list,
               ((struct bs_measurement){
                   spot->name, .value = (double)(spot->check_count + spot->virtual_call_count)}));
}

struct bs_measurement *bs_take_measurements(const struct bs_scope *scope,
                                            struct bs_cause_query query) {
    struct bs_measurement *list = nullptr;
    switch (query.breakdown) {
    case BS_UNIT_BYTES:
        add_sizes(&list, bs_measure_units(scope, query.counts_only_symbols), query.part);
        break;
    case BS_SYMBOL_BYTES:
        add_sizes(&list, bs_measure_symbols(scope), query.part);
        break;
    case BS_SECTION_BYTES:
        add_sections(&list, scope);
        break;
    case BS_COMPILE_TIME:
        arrput(list, ((struct bs_measurement){
                         bs_intern("compiles"),
                         .value = (double)bs_compute_times(scope).compile_cpu_us / 1e6}));
        break;
    case BS_STAGE_TIME:
        add_stages(&list, scope);
        break;
    case BS_FUNCTION_TIME:
        add_functions(&list, scope);
        break;
    case BS_FAMILY_TIME:
        add_families(&list, scope);
        break;
    case BS_PASS_TIME:
        add_passes(&list, scope);
        break;
    case BS_STEP_TIME:
    case BS_STEP_CPU_TIME:
    case BS_STEP_PEAK_RSS:
    case BS_CRITICAL_STEP_TIME:
        add_steps(&list, scope, query.breakdown);
        break;
    case BS_FUNCTION_CHECKS:
        add_hot_spots(&list, scope);
        break;
    default:
        add_units(&list, scope, query.breakdown);
    }
    return list;
}
