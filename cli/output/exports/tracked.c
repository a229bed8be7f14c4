#include "output/exports/tracked.h"

#include "analysis/diff/metric_changes.h"
#include "analysis/diff/setup.h"
#include "util/array.h"
#include "util/diagnostic.h"

#include <ctype.h>
#include <string.h>

// Returns how many it held back.
static ptrdiff_t add_scope(struct bs_tracked **tracked, const struct bs_scope *scope) {
    const struct bs_metric *metrics = bs_compute_metrics(scope);
    const bs_string_id toolchain = bs_get_toolchain_name(scope);
    ptrdiff_t held_back = 0;
    bs_each (metric, metrics) {
        if (metric->gap && metric->quality == BS_LOWER_BOUND)
            held_back++;
        else if (metric->quality != BS_NOT_AVAILABLE)
            arrput(*tracked, ((struct bs_tracked){scope->image ? scope->image->name : nullptr,
                                                  toolchain, metric->name, metric->value}));
    }
    return held_back;
}

struct bs_tracked *bs_list_tracked_metrics(const struct bs_scope *scope, struct bs_error *error) {
    if (!bs_require_success(scope->report, "the input", "tracked", error))
        return nullptr;
    struct bs_tracked *tracked = nullptr;
    ptrdiff_t held_back = scope->image || arrlen(scope->units) || scope->report->steps
                              ? add_scope(&tracked, scope)
                              : 0;
    const struct bs_image **images = scope->image ? nullptr : bs_list_final_images(scope->report);
    bs_each (image, images) {
        struct bs_scope own = bs_create_scope(scope->report, *image);
        held_back += add_scope(&tracked, &own);
        bs_free_scope(&own);
    }
    arrfree(images);
    if (held_back)
        bs_print_diagnostic(
            "warning",
            "%td metrics are left out: they are only lower bounds, since some work has no record "
            "or was done earlier",
            held_back);
    return tracked;
}

bs_string_id bs_get_plain_metric_name(bs_string_id name, const char *punctuation) {
    char *plain = nullptr;
    for (const char *at = name; *at; at++) {
        const bool allowed = isalnum((unsigned char)*at) || strchr(punctuation, *at);
        if (*at == '(')
            memcpy(arraddnptr(plain, strlen("part_")), "part_", strlen("part_"));
        else if (*at != ')')
            arrput(plain, allowed ? *at : '_');
    }
    const bs_string_id result = bs_intern_bytes(plain ? plain : "", arrlenu(plain));
    arrfree(plain);
    return result;
}
