// The files of an entry in the history: a frame's content, or a layout and its values.
#include "analysis/trend/trend.h"
#include "analyze.h"
#include "history/report_frames.h"
#include "history/snapshot_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    struct bs_report report;
    if (bs_parse_frame_content(bytes, size, &report, &(struct bs_error){}))
        bs_free_report(&report);
    const size_t layout_length = strnlen(bytes, size);
    if (layout_length == size)
        return 0;
    struct bs_layout layout = {};
    struct bs_snapshot snapshot = {&layout};
    struct bs_error error = {};
    if (bs_parse_layout((struct bs_blob){bytes, layout_length}, &layout, &error) &&
        bs_parse_values((struct bs_blob){bytes + layout_length + 1, size - layout_length - 1},
                        &snapshot, &error) &&
        bs_validate_snapshot(&snapshot, &error)) {
        struct bs_trend trend = {};
        bs_trend_add(&trend, (struct bs_trend_point){}, &snapshot);
        bs_trend_finish(&trend);
        bs_free_trend(&trend);
    }
    arrfree(snapshot.readings);
    bs_free_layout(&layout);
    return 0;
}
