// The events of one step, compile or link.
#include "export/jfr/events.h"

#include "export/jfr/encoding.h"
#include "export/metrics/critical_path.h"
#include "model/column_table.h"
#include "model/template_sets.h"
#include "util/array.h"

#include <string.h>
#include <sys/param.h>

void bs_jfr_put_event(struct bs_jfr_events *events, enum bs_jfr_id type, const uint64_t *values) {
    const size_t start = arrlenu(events->bytes);
    bs_put_number(&events->bytes, type);
    bs_put_numbers(&events->bytes, values, bs_jfr_types[type].field_count);
    bs_jfr_close_record(&events->bytes, start);
}

// Templates' arguments would be a quarter of a C++ recording. The report has the slowest in full.
static bs_string_id get_name(const struct bs_span *span) {
    enum { MAX_INSTANCE_LENGTH = 80 };
    const bool is_long =
        span->kind == BS_SPAN_TEMPLATE && span->name && strlen(span->name) > MAX_INSTANCE_LENGTH;
    return is_long ? bs_get_template_set(span->name) : span->name;
}

// Whether a pass changed anything.
static const char *const answers[] = {BS_JFR_UNCHANGED, BS_JFR_CHANGED};

static void put_spans(struct bs_jfr_events *events, const struct bs_unit *unit, uint64_t start,
                      uint64_t thread) {
    struct bs_jfr_pools *pools = &events->pools;
    const uint64_t source = bs_jfr_intern_symbol(pools, unit->source);
    bs_each_row (span, unit->spans) {
        const uint64_t values[] = {
            [BS_JFR_SPAN_START] = start + (uint64_t)MAX(span->start_us, 0),
            [BS_JFR_SPAN_DURATION] = (uint64_t)MAX(span->us, 0),
            [BS_JFR_SPAN_THREAD] = thread,
            [BS_JFR_SPAN_UNIT] = source,
            [BS_JFR_SPAN_PHASE] = bs_jfr_intern_symbol(pools, bs_stage_names[span->stage]),
            [BS_JFR_SPAN_NAME] = bs_jfr_intern_symbol(pools, get_name(span)),
            [BS_JFR_SPAN_FUNCTION] = bs_jfr_intern_symbol(pools, span->function),
            [BS_JFR_SPAN_CHANGED] =
                span->changed < 0 ? 0 : bs_jfr_intern_symbol(pools, answers[span->changed > 0]),
        };
        bs_jfr_put_event(events, bs_jfr_span_events[span->kind], values);
    }
}

static bs_string_id get_compiler(const struct bs_toolchain *toolchain) {
    return toolchain->compiler && toolchain->version
               ? bs_format("%s %s", toolchain->compiler, toolchain->version)
               : toolchain->compiler;
}

void bs_jfr_put_job(struct bs_jfr_events *events, const struct bs_job *job) {
    struct bs_jfr_pools *pools = &events->pools;
    const uint64_t start = (uint64_t)bs_get_job_start(&events->timeline, job);
    const uint64_t length = (uint64_t)bs_get_job_length(job);
    const uint64_t thread = bs_jfr_intern_thread(pools, bs_get_job_lane(&events->timeline, job));
    const uint64_t cpu = bs_jfr_encode_measurement(job->process.cpu_us);
    const uint64_t memory = bs_jfr_encode_measurement(job->process.peak_rss_bytes);
    const struct bs_unit *unit = job->unit;
    const struct bs_image *image = job->image;
    const struct bs_step *step = job->step;
    if (step) {
        const struct bs_step *steps = events->scope->report->steps;
        bs_jfr_put_event(
            events, BS_JFR_STEP,
            (uint64_t[]){start, length, thread, cpu, memory,
                         bs_jfr_intern_symbol(pools, step->program),
                         bs_jfr_intern_symbol(pools, step->output),
                         bs_jfr_intern_symbol(pools, bs_step_kind_names[step->kind]),
                         bs_jfr_encode_measurement(bs_get_slack_us(bs_get_step_graph(events->scope),
                                                                   steps, (int32_t)(step - steps))),
                         bs_jfr_encode_measurement(step->exit_status)});
    } else if (unit) {
        bs_jfr_put_event(events, BS_JFR_UNIT,
                         (uint64_t[]){start, length, thread, cpu, memory,
                                      bs_jfr_intern_symbol(pools, unit->source),
                                      bs_jfr_intern_symbol(pools, unit->object.path),
                                      bs_jfr_intern_symbol(pools, get_compiler(&unit->toolchain)),
                                      bs_jfr_encode_measurement(unit->object.bytes),
                                      bs_jfr_encode_measurement(unit->object.code_bytes),
                                      bs_jfr_encode_measurement(unit->object.data_bytes),
                                      bs_jfr_encode_measurement(unit->threshold_us)});
        put_spans(events, unit, start, thread);
    } else {
        bs_jfr_put_event(
            events, BS_JFR_LINK,
            (uint64_t[]){start, length, thread, cpu, memory,
                         bs_jfr_intern_symbol(pools, image->name),
                         bs_jfr_intern_symbol(pools, image->linker),
                         bs_jfr_encode_measurement(image->total_bytes),
                         bs_jfr_encode_measurement(bs_get_image_area_bytes(image, BS_AREA_CODE)),
                         bs_jfr_encode_measurement(bs_get_image_area_bytes(image, BS_AREA_DATA))});
    }
}
