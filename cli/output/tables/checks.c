// Runtime checks and virtual calls: how many, in which functions, and on which lines.
#include "output/tables/tables.h"

#include "analysis/function_names.h"
#include "analysis/hot_spots.h"
#include "export/metrics/counters.h"
#include "export/metrics/metrics.h"
#include "model/checks.h"
#include "util/array.h"

#include <math.h>

struct bs_table bs_build_checks_table(const struct bs_scope *scope) {
    enum { NAME, TITLE, FIRST_POINT, STATE = FIRST_POINT + BS_POINT_COUNT };
    static const struct bs_column columns[] = {
        [NAME] = {"name", nullptr, BS_CELL_TEXT},
        [TITLE] = {"title", "check", BS_CELL_TEXT},
        {"after_lowering", "lowered", BS_CELL_COUNT},
        {"before_ipa", "before IPA", BS_CELL_COUNT},
        {"after_ipa", "after IPA", BS_CELL_COUNT},
        {"before_optimizing", "before opt", BS_CELL_COUNT},
        {"count", "after opt", BS_CELL_COUNT},
        [STATE] = {"state", "", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    table.note = "Inlining copies checks, so a count can rise. The stack protector appears only "
                 "after the last point's optimizations.";
    const struct bs_check_counts counts = bs_count_checks(scope);
    for (int kind = BS_NULL_POINTER; arrlen(scope->units) && kind < BS_KIND_COUNT; kind++) {
        struct bs_cell *row = bs_table_add(&table, bs_kind_names[kind]);
        row[TITLE].text = bs_get_kind_title(kind);
        for (int point = 0; counts.instrumented[kind] && point < BS_POINT_COUNT; point++)
            row[FIRST_POINT + point].number =
                counts.alive[kind][point] < 0 ? NAN : (double)counts.alive[kind][point];
        if (!counts.instrumented[kind])
            row[STATE].text = BS_NOT_INSTRUMENTED;
        else if (counts.alive[kind][BS_AFTER_OPTIMIZING] < 0)
            row[STATE].text = "LTO not recorded";
        else if (arrlen(scope->missing))
            row[STATE].text = "lower bound";
    }
    return table;
}

struct bs_table bs_build_virtual_calls_table(const struct bs_scope *scope) {
    static const struct bs_column columns[] = {{"name", nullptr, BS_CELL_TEXT},
                                               {"title", "outcome", BS_CELL_TEXT},
                                               {"count", "sites", BS_CELL_COUNT, true},
                                               {}};
    static const char *const titles[] = {
        [BS_OUTCOME_UNKNOWN] = "not followed through LTO",
        [BS_BOUND] = "bound by the front end",
        [BS_DIRECT] = "made direct",
        [BS_GUARDED] = "made direct behind a guard",
        [BS_PARTIAL] = "made direct in some copies",
        [BS_VIRTUAL] = "still virtual",
        [BS_VANISHED] = "vanished",
    };
    int64_t counts[BS_OUTCOME_COUNT] = {};
    bs_count_call_outcomes(scope, counts);
    int64_t all = 0;
    bs_each_fixed (count, counts)
        all += *count;
    struct bs_table table = bs_create_table(columns);
    table.share = 2;
    if (counts[BS_VANISHED])
        table.note = "A vanished site was dead code, or was made direct and folded away, so the "
                     "direct ones are a lower bound.";
    for (int outcome = counts[BS_OUTCOME_UNKNOWN] ? BS_OUTCOME_UNKNOWN : BS_BOUND;
         all && outcome <= BS_VANISHED; outcome++) {
        struct bs_cell *row = bs_table_add(&table, bs_outcome_names[outcome]);
        row[1].text = titles[outcome];
        row[2].number = (double)counts[outcome];
    }
    return table;
}

struct bs_table bs_build_hot_spots_table(const struct bs_scope *scope) {
    enum { NAME, CHECKS, CALLS, ALL };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "function", BS_CELL_SYMBOL},
        [CHECKS] = {"checks", "checks", BS_CELL_COUNT, true},
        [CALLS] = {"virtual_calls", "virtual calls", BS_CELL_COUNT, true},
        [ALL] = {"count", nullptr, BS_CELL_COUNT, true},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    BS_AUTO_ARRAY struct bs_hot_spot *spots = bs_find_hot_spots(scope);
    bs_each (spot, spots) {
        struct bs_cell *row = bs_table_add(&table, spot->name);
        row[CHECKS].number = spot->check_count ? (double)spot->check_count : NAN;
        row[CALLS].number = spot->virtual_call_count ? (double)spot->virtual_call_count : NAN;
        row[ALL].number = (double)(spot->check_count + spot->virtual_call_count);
    }
    bs_table_sort(&table, ALL);
    return table;
}

struct bs_table bs_build_sites_table(const struct bs_scope *scope) {
    enum { NAME, KIND, FILE_NAME, LINE, COLUMN, OUTCOME, RECEIVER };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "function", BS_CELL_SYMBOL},
        [KIND] = {"kind", "kind", BS_CELL_TEXT},
        [FILE_NAME] = {"file", "file", BS_CELL_TEXT},
        [LINE] = {"line", "line", BS_CELL_COUNT},
        [COLUMN] = {"column", nullptr, BS_CELL_COUNT},
        [OUTCOME] = {"outcome", "outcome", BS_CELL_TEXT},
        [RECEIVER] = {"class", "class", BS_CELL_TEXT},
        {},
    };
    struct bs_table table = bs_create_table(columns);
    struct bs_function_names names = bs_collect_function_names(scope);
    const struct bs_source_site *sites = bs_get_sites(scope);
    bs_each (each, sites) {
        const struct bs_site *site = &each->site;
        struct bs_cell *row = bs_table_add(&table, bs_get_function_name(&names, &each->function));
        row[KIND].text = bs_kind_names[site->kind];
        row[FILE_NAME].text = site->file;
        row[LINE].number = site->line ? (double)site->line : NAN;
        row[COLUMN].number = site->line && site->column ? (double)site->column : NAN;
        row[OUTCOME].text = bs_outcome_names[each->site.outcome];
        row[RECEIVER].text = site->receiver;
    }
    return table;
}
