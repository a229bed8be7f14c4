// The spans of a timeline, kept only when one is asked for.
#include "recorder/state.h"

#include "util/array.h"

static void add_span(struct bs_recorder *recorder, struct bs_open_span span) {
    BS_ERROR_BOUNDARY();
    arrput(recorder->spans, span);
}

static void keep_span(struct bs_recorder *recorder, struct bs_span span, int32_t subject,
                      int64_t start_ns, int64_t end_ns) {
    if (end_ns - start_ns < recorder->threshold_ns)
        return;
    // Rounding both ends keeps spans nested.
    span.start_us = bs_round_to_us(start_ns - recorder->origin_ns);
    span.us = bs_round_to_us(end_ns - recorder->origin_ns) - span.start_us;
    add_span(recorder, (struct bs_open_span){span, subject});
}

void bs_keep_span(struct bs_recorder *recorder, struct bs_span span, int32_t subject, int64_t ns) {
    keep_span(recorder, span, subject, recorder->last_ns - ns, recorder->last_ns);
}

void bs_note_stage(struct bs_recorder *recorder, enum bs_stage stage, int64_t since_ns) {
    const struct bs_span ended = {
        .kind = BS_SPAN_STAGE, .stage = recorder->open_stage, .changed = BS_UNAVAILABLE};
    if (since_ns > recorder->open_stage_ns)
        keep_span(recorder, ended, BS_NO_SLOT, recorder->open_stage_ns, since_ns);
    recorder->open_stage = stage;
    recorder->open_stage_ns = since_ns;
}

void bs_finish_timeline(struct bs_recorder *recorder) {
    bs_note_stage(recorder, BS_STAGE_OTHER, recorder->last_ns);
    bs_each (open, recorder->spans) {
        if (open->span.kind == BS_SPAN_PASS && open->subject != BS_NO_SLOT)
            open->span.function = recorder->rows.functions[open->subject].name;
        arrput(recorder->rows.spans, open->span);
    }
    arrfree(recorder->spans);
}
