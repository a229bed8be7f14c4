#include "output/views/amounts.h"

#include "output/views/page.h"
#include "storage/json.h"

#include <math.h>

bs_string_id bs_format_amount(enum bs_measure measure, double value) {
    if (!isfinite(value))
        return bs_intern("n/a");
    switch (measure) {
    case BS_BYTES:
        return bs_format_number(BS_CELL_BYTES, value);
    case BS_SECONDS:
        return bs_format_number(BS_CELL_TIME, value * 1e6);
    case BS_MILLISECONDS:
        return bs_format_number(BS_CELL_TIME, value * 1e3);
    case BS_WORK:
        return bs_format_number(fabs(value) > 0x1p62 ? BS_CELL_RATIO : BS_CELL_WORK, value);
    default:
        return bs_format_number(
            measure == BS_RATIO || fabs(value) > 0x1p62 ? BS_CELL_RATIO : BS_CELL_COUNT, value);
    }
}

bs_string_id bs_format_change(enum bs_measure measure, double change) {
    return bs_format("%s%s", change > 0 ? "+" : "", bs_format_amount(measure, change));
}

bs_string_id bs_format_percent_change(double before, double after) {
    const double percent = (after - before) / before * 100;
    if (!isfinite(percent) || percent == 0)
        return bs_intern("");
    return bs_format("%+.*f%%", fabs(percent) < 0.1 ? 2 : 1, percent);
}

json_t *bs_json_from_amount(double value) {
    return isfinite(value) ? bs_json_from_number(value) : json_null();
}

json_t *bs_json_from_text(const char *text) {
    return text ? json_string(text) : json_null();
}
