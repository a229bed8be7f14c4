#include "analysis/advice.h"

#include "analysis/function_times.h"
#include "analysis/image_parts.h"
#include "analysis/includes/include_advice.h"
#include "analysis/schedule/schedule_advice.h"
#include "analysis/symbol_names.h"
#include "export/metrics/counters.h"
#include "export/metrics/times.h"
#include "model/column_table.h"
#include "util/hash_map.h"

#include <string.h>

// Savings below this share of the whole are not worth a reader's time.
static const double min_share = 0.005;

static double get_min_saving_us(const struct bs_scope *scope) {
    return min_share * (double)bs_compute_times(scope).compile_cpu_us;
}

// An extern template spares the optimizer only copies that it emitted, so those are the evidence.
static void add_template_advice(const struct bs_scope *scope, struct bs_advice **list) {
    BS_AUTO_ARRAY struct bs_function_time *functions =
        bs_measure_functions(scope, BS_DUPLICATED_FUNCTIONS);
    bs_each (function, functions) {
        if (function->name && function->us >= get_min_saving_us(scope) / 2 &&
            strchr(bs_get_qualified_name(function->name), '<')) {
            arrput(*list,
                   ((struct bs_advice){BS_ADVISE_EXTERN_TEMPLATE, bs_demangle(function->name),
                                       function->us, function->copy_count}));
            return;
        }
    }
}

static struct bs_advice measure_unreferenced_symbols(const struct bs_image *image) {
    struct bs_advice advice = {BS_ADVISE_GC_SECTIONS, image->name};
    bs_each (symbol, image->symbols) {
        const struct bs_input *input = bs_get_symbol_input(image, symbol);
        if (symbol->unreferenced && symbol->bytes && input && input->origin != BS_TOOLCHAIN &&
            bs_get_symbol_section(image, symbol)->bytes) {
            advice.saving += (double)symbol->bytes;
            advice.count++;
        }
    }
    return advice;
}

static void add_dead_code_advice(const struct bs_scope *scope, struct bs_advice **list) {
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_measured_images(scope);
    struct bs_advice best = {};
    bs_each (image, images) {
        const struct bs_advice advice = measure_unreferenced_symbols(*image);
        if (advice.saving > best.saving &&
            advice.saving >= 2 * min_share * (double)bs_get_image_area_bytes(*image, BS_AREA_CODE))
            best = advice;
    }
    if (best.count)
        arrput(*list, best);
}

static void add_final_advice(const struct bs_scope *scope, struct bs_advice **list) {
    // A unit without a record may hold a subclass.
    if (arrlen(scope->missing) || scope->report->redacted)
        return;
    struct bs_hash_map bases = {};
    bs_each (unit, scope->report->units)
        bs_each_row (base, unit->bases)
            bs_map_add(&bases, (uint64_t)base->id);
    struct bs_hash_map site_counts = {};
    struct bs_advice best = {BS_ADVISE_FINAL};
    bs_each (each, bs_get_sites(scope)) {
        const struct bs_site *site = &each->site;
        const bool is_virtual = site->outcome == BS_VIRTUAL || site->outcome == BS_GUARDED ||
                                site->outcome == BS_PARTIAL;
        if (!site->receiver || !is_virtual ||
            bs_map_find(&bases, (uint64_t)bs_get_string_digest(site->receiver)) >= 0)
            continue;
        const ptrdiff_t count = bs_map_increase(&site_counts, bs_pointer_key(site->receiver), 1);
        if (count > best.count ||
            (count == best.count && bs_compare_strings(site->receiver, best.subject) < 0))
            best = (struct bs_advice){BS_ADVISE_FINAL, site->receiver, (double)count, count};
    }
    if (best.count)
        arrput(*list, best);
    bs_map_free(&site_counts);
    bs_map_free(&bases);
}

static int compare_savings(const void *first, const void *second) {
    return bs_order(((const struct bs_advice *)second)->saving,
                    ((const struct bs_advice *)first)->saving);
}

struct bs_advice *bs_find_advice(const struct bs_scope *scope) {
    struct bs_advice *list = nullptr;
    bs_add_include_advice(scope, get_min_saving_us(scope), &list);
    add_template_advice(scope, &list);
    bs_add_schedule_advice(scope, &list);
    // These all save time.
    bs_sort(list, compare_savings);
    add_dead_code_advice(scope, &list);
    add_final_advice(scope, &list);
    return list;
}
