#include "output/why/why_page.h"

#include "analysis/frontend_times.h"
#include "analysis/includes/chains.h"
#include "analysis/includes/include_savings.h"
#include "analysis/triggers.h"
#include "export/metrics/critical_path.h"
#include "output/tables/tables.h"
#include "output/why/why_symbol.h"
#include "util/array.h"

static struct bs_table build_named_table(const char *key, const struct bs_scope *scope) {
    return bs_build_table(bs_find_table_kind(key, &(struct bs_error){}), scope);
}

static bool has_name(const struct bs_table *table, ptrdiff_t row, void *name) {
    return bs_table_get_cell(table, row)->text == name;
}

// A record keeps only the costly ones, so a small one has no line.
static void describe_cost(struct bs_page *page, const struct bs_scope *scope,
                          enum bs_frontend_subject subject, bs_string_id name,
                          const char *nested_noun) {
    BS_AUTO_ARRAY struct bs_frontend_time *rows = bs_measure_frontend(scope, subject).rows;
    bs_each (row, rows)
        if (row->name == name && !isnan(row->total_work))
            bs_page_add_line(page, false, "Work: %s%s, of which %s is its own and the rest in %s",
                             bs_format_number(BS_CELL_WORK, row->total_work),
                             row->is_timed
                                 ? bs_format(" (%s)", bs_format_number(BS_CELL_TIME, row->total_us))
                                 : "",
                             bs_format_number(BS_CELL_WORK, row->self_work), nested_noun);
}

static struct bs_table build_chains_table(const struct bs_scope *scope, bs_string_id header) {
    enum { EXAMPLE, UNITS, CHAIN };
    static const struct bs_column columns[] = {
        [EXAMPLE] = {"name", "for example from", BS_CELL_TEXT},
        [UNITS] = {"count", "units", BS_CELL_COUNT, true},
        [CHAIN] = {"chain", "through", BS_CELL_PROSE},
        {}};
    struct bs_table table = bs_create_table(columns);
    table.key = "chains";
    table.title = "How units first reach it";
    BS_AUTO_ARRAY struct bs_include_chain *chains = bs_list_include_chains(scope, header);
    bs_each (chain, chains) {
        struct bs_cell *row = bs_table_add(&table, chain->example);
        row[UNITS].number = (double)chain->unit_count;
        row[CHAIN].text =
            bs_format("%s → %s%s%s", chain->example ? chain->example : "?",
                      chain->text ? chain->text : "", chain->text ? " → " : "", header);
    }
    return table;
}

static void explain_header(struct bs_page *page, const struct bs_scope *scope,
                           bs_string_id header) {
    describe_cost(page, scope, BS_HEADERS, header, "what it includes");
    struct bs_rebuild_costs costs = bs_measure_rebuild_costs(scope);
    const struct bs_rebuild_cost *cost =
        &costs.rows[bs_map_find(&costs.indexes, bs_pointer_key(header))];
    bs_page_add_line(page, false, "Editing it rebuilds %s%s",
                     bs_format_count(cost->unit_count, "unit"),
                     isnan(cost->cpu_us) ? ""
                                         : bs_format(", in %s of CPU time",
                                                     bs_format_number(BS_CELL_TIME, cost->cpu_us)));
    bs_each (change, scope->report->file_changes)
        if (change->path == header)
            bs_page_add_line(page, false, "It changed in %d of the last %s", change->commit_count,
                             bs_format_count(scope->report->commit_count, "commit"));
    arrput(page->tables, build_chains_table(scope, header));
    struct bs_table directives = build_named_table("includes", scope);
    directives.title = "Directives that include it";
    bs_filter_rows(&directives, has_name, (void *)header);
    arrput(page->tables, directives);
}

static void explain_template(struct bs_page *page, const struct bs_scope *scope,
                             bs_string_id name) {
    enum { LOCATION, FILE_PATH, LINE, UNITS, WORK, BYTES, NOTE };
    static const struct bs_column columns[] = {[LOCATION] = {"name", "line", BS_CELL_TEXT},
                                               [FILE_PATH] = {"file", nullptr, BS_CELL_TEXT},
                                               [LINE] = {"line", nullptr, BS_CELL_COUNT},
                                               [UNITS] = {"count", "units", BS_CELL_COUNT},
                                               [WORK] = {"work", "work", BS_CELL_WORK, true},
                                               [BYTES] = {"bytes", "bytes", BS_CELL_BYTES},
                                               [NOTE] = {"note", "", BS_CELL_TEXT},
                                               {}};
    describe_cost(page, scope, BS_TEMPLATE_SETS, name, "what it instantiates");
    struct bs_template_use use = bs_find_template_use(scope, name);
    if (use.bytes >= 0)
        bs_page_add_line(page, false, "Its symbols take %s in the images, without what was inlined",
                         bs_format_number(BS_CELL_BYTES, (double)use.bytes));
    struct bs_table table = bs_create_table(columns);
    table.key = "triggers";
    table.title = "Lines that instantiate it";
    table.note = "An instance is made once in a unit, so a later line that needs the same one is "
                 "not listed.";
    bs_each (trigger, use.triggers) {
        struct bs_cell *row =
            bs_table_add(&table, bs_format_directive_location(trigger->file, trigger->line));
        row[FILE_PATH].text = trigger->file;
        row[LINE].number = trigger->line;
        row[UNITS].number = (double)trigger->unit_count;
        row[WORK].number = trigger->work;
        row[BYTES].number = trigger->bytes;
        row[NOTE].text = trigger->is_directive ? "through this #include" : nullptr;
    }
    arrfree(use.triggers);
    arrput(page->tables, table);
}

static void describe_unit(struct bs_page *page, const struct bs_scope *scope,
                          const struct bs_unit *unit) {
    if (unit->process.cpu_us >= 0 && unit->process.peak_rss_bytes >= 0)
        bs_page_add_line(page, false, "Resources: %s of CPU, peak RSS %s%s",
                         bs_format_number(BS_CELL_TIME, (double)unit->process.cpu_us),
                         bs_format_number(BS_CELL_BYTES, (double)unit->process.peak_rss_bytes),
                         unit->is_reused ? ", in an earlier run" : "");
    if (bs_has_work(unit)) {
        const struct bs_work work = bs_weigh_unit(unit);
        bs_page_add_line(page, false,
                         "Work: %s, of which %s is in the front end and %s in the back end",
                         bs_format_number(BS_CELL_WORK, work.frontend + work.backend),
                         bs_format_number(BS_CELL_WORK, work.frontend),
                         bs_format_number(BS_CELL_WORK, work.backend));
    }
    const struct bs_step *steps = bs_get_scope_steps(scope);
    if (arrlen(steps) > 1 && bs_find_step(scope->report, unit->step_index)) {
        const int64_t slack_us = bs_get_slack_us(bs_get_step_graph(scope), steps, unit->step_index);
        bs_page_add_line(page, false, "%s",
                         slack_us ? bs_format("It is off the critical path, by %s",
                                              bs_format_number(BS_CELL_TIME, (double)slack_us))
                                  : "It is on the critical path");
    }
}

static void explain_unit(struct bs_page *page, const struct bs_scope *scope,
                         const struct bs_unit *unit) {
    describe_unit(page, scope, unit);
    // The question is about this unit, even if an earlier run compiled it.
    struct bs_unit timed = *unit;
    timed.is_reused &= unit->process.cpu_us < 0;
    struct bs_scope own = bs_create_unit_scope(scope->report, &timed);
    static const char *const keys[] = {"stages", "includes", "template_sets", "functions",
                                       "passes"};
    bs_each_fixed (key, keys)
        if (unit->passes.columns || unit->files.columns)
            arrput(page->tables, build_named_table(*key, &own));
    bs_free_scope(&own);
}

struct bs_page bs_build_why_page(const struct bs_scope *scope, const struct bs_why_subject *subject,
                                 ptrdiff_t top) {
    struct bs_page page = {.title = bs_format("buildstats: the %s %s",
                                              bs_why_kind_names[subject->kind], subject->name)};
    switch (subject->kind) {
    case BS_WHY_UNIT:
        explain_unit(&page, scope, subject->unit);
        break;
    case BS_WHY_HEADER:
        explain_header(&page, scope, subject->name);
        break;
    case BS_WHY_TEMPLATE:
        explain_template(&page, scope, subject->name);
        break;
    case BS_WHY_SYMBOL:
    case BS_WHY_MEMBER:
        bs_explain_symbol(&page, scope, subject);
        return page;
    }
    bs_each (table, page.tables)
        bs_table_limit(table, top, nullptr);
    return page;
}
