// Counts checks, and follows each check and virtual call from its source line to its outcome.
#include "recorder/state.h"

#include "recorder/remote_compile.h"
#include "util/array.h"
#include "util/path.h"

void bs_mark_kind_instrumented(struct bs_recorder *recorder, enum bs_kind kind) {
    BS_ERROR_BOUNDARY();
    bs_each (row, recorder->rows.instrumented)
        if (row->kind == kind)
            return;
    arrput(recorder->rows.instrumented, (struct bs_instrumented){kind});
}

void bs_mark_checks_enabled(struct bs_recorder *recorder, const struct bs_check_options *options) {
    // C++ has at(), dynamic_cast, new[] and length_error under any flags. One sanitizer call checks
    // for null and for alignment, and counts as the first when both are on.
    const bool on[BS_KIND_COUNT] = {
        [BS_NULL_POINTER] = options->null,
        [BS_OUT_OF_BOUNDS] = options->bounds || options->cxx,
        [BS_FORTIFY] = options->fortify,
        [BS_CLASS_CAST] = options->cxx,
        [BS_ASSERTION] = options->c_family && !options->no_assertions,
        [BS_LIBRARY_ASSERTION] = options->library_assertions,
        [BS_ARRAY_SIZE] = options->array_size || options->cxx,
        [BS_LENGTH_ERROR] = options->cxx,
        [BS_DIVISION] = options->division,
        [BS_INTEGER_OVERFLOW] = options->overflow,
        [BS_LONG_OVERFLOW] = options->overflow,
        [BS_STACK_PROTECTOR] = options->stack_protector,
        [BS_SHIFT] = options->shift,
        [BS_ALIGNMENT] = options->alignment && !options->null,
        [BS_POINTER_OVERFLOW] = options->pointer_overflow,
        [BS_VIRTUAL_CALL] = options->cxx,
    };
    for (int kind = 0; kind < BS_KIND_COUNT; kind++)
        if (on[kind])
            bs_mark_kind_instrumented(recorder, kind);
}

void bs_check_alive(struct bs_recorder *recorder, bs_slot function, enum bs_kind kind,
                    enum bs_point point, int count) {
    BS_ERROR_BOUNDARY();
    struct bs_unit_rows *rows = &recorder->rows;
    const ptrdiff_t slot = bs_map_get_or_insert(
        &recorder->check_slots, ((uint64_t)function * BS_KIND_COUNT) + kind, arrlen(rows->checks));
    if (slot == arrlen(rows->checks)) {
        arrput(rows->checks, ((struct bs_check){.function = {function}, .kind = kind}));
        bs_mark_kind_instrumented(recorder, kind);
    }
    rows->checks[slot].alive[point] += count;
}

static uint64_t get_site_key(uint64_t origin, enum bs_kind kind, int32_t line, int32_t column) {
    return bs_combine_keys(origin, (uint64_t)line << 32U | (uint64_t)column << 8U | kind);
}

bs_slot bs_get_site_slot(struct bs_recorder *recorder, uint64_t origin,
                         const struct bs_site *site) {
    BS_ERROR_BOUNDARY(BS_NO_SLOT);
    struct bs_unit_rows *rows = &recorder->rows;
    const ptrdiff_t slot = bs_map_get_or_insert(
        &recorder->site_slots, get_site_key(origin, site->kind, site->line, site->column),
        arrlen(rows->sites));
    if (slot == arrlen(rows->sites)) {
        arrput(recorder->site_evidence, 0);
        arrput(rows->sites, *site);
    }
    return (bs_slot)slot;
}

bs_slot bs_site_find(const struct bs_recorder *recorder, uint64_t origin, enum bs_kind kind,
                     int32_t line, int32_t column) {
    BS_ERROR_BOUNDARY(BS_NO_SLOT);
    return (bs_slot)bs_map_find(&recorder->site_slots, get_site_key(origin, kind, line, column));
}

void bs_mark_site_seen(struct bs_recorder *recorder, bs_slot site, enum bs_evidence evidence) {
    if (site != BS_NO_SLOT)
        recorder->site_evidence[site] |= evidence;
}

static enum bs_outcome get_outcome(const struct bs_site *site, unsigned evidence,
                                   bool reached_end) {
    const bool alive = evidence & BS_SEEN_ALIVE;
    if (evidence & BS_SEEN_BOUND)
        return BS_BOUND;
    if (evidence & (BS_SEEN_DIRECT | BS_SEEN_GUARDED)) {
        if (!alive)
            return BS_DIRECT;
        return evidence & BS_SEEN_GUARDED ? BS_GUARDED : BS_PARTIAL;
    }
    if (!reached_end)
        return BS_OUTCOME_UNKNOWN;
    if (site->kind == BS_VIRTUAL_CALL)
        return alive ? BS_VIRTUAL : BS_VANISHED;
    return alive ? BS_SURVIVED : BS_REMOVED;
}

void bs_finish_sites(struct bs_recorder *recorder) {
    struct bs_unit_rows *rows = &recorder->rows;
    const bs_string_id here =
        arrlen(rows->sites) && !bs_is_remote_compile() ? bs_get_current_directory() : nullptr;
    bs_string_id formatted = nullptr;
    bs_string_id absolute = nullptr;
    bs_each (site, rows->sites) {
        site->outcome = get_outcome(site, recorder->site_evidence[site - rows->sites],
                                    bs_unit_reaches(&recorder->unit, BS_AFTER_OPTIMIZING));
        if (site->file != formatted) {
            formatted = site->file;
            absolute = here && formatted && *formatted != '<'
                           ? bs_join_source_path(here, formatted, &recorder->resolved_directories)
                           : formatted;
        }
        site->file = absolute;
    }
    arrfree(recorder->site_evidence);
    bs_map_free(&recorder->site_slots);
    bs_map_free(&recorder->check_slots);
}
