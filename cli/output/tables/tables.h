// Every table that can be drawn from a scope. Each is sorted, whole, and owned by the caller.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/table.h"
#include "util/error.h"

typedef struct bs_table bs_table_builder(const struct bs_scope *scope);

struct bs_table_kind {
    const char *key;
    const char *title;
    bs_table_builder *build;

    bool whole;       // short by nature, so never cut to the top rows or filtered
    bool listed;      // in `report`; the others are for csv alone
    bool is_sequence; // its rows are in an order of their own, and its top rows are the largest
};

// Ends with one that has no key. The order is the report's.
extern const struct bs_table_kind bs_table_kinds[];

// Null for an unknown key, with an error that lists the keys.
const struct bs_table_kind *bs_find_table_kind(const char *key, struct bs_error *error);
struct bs_table bs_build_table(const struct bs_table_kind *kind, const struct bs_scope *scope);

bs_table_builder bs_build_stages_table, bs_build_families_table, bs_build_passes_table; // passes.c
bs_table_builder bs_build_unrecorded_table, bs_build_unrecorded_steps_table; // coverage.c
bs_table_builder bs_build_headers_table, bs_build_templates_table,
    bs_build_template_sets_table; // frontend.c
bs_table_builder bs_build_functions_table, bs_build_discarded_table,
    bs_build_duplicates_table; // functions.c
bs_table_builder bs_build_images_table, bs_build_areas_table, bs_build_sections_table; // sections.c
bs_table_builder bs_build_units_table, bs_build_unit_sizes_table, bs_build_symbols_table,
    bs_build_archives_table, bs_build_namespaces_table,
    bs_build_symbol_sets_table; // sizes.c
bs_table_builder bs_build_checks_table, bs_build_virtual_calls_table, bs_build_hot_spots_table,
    bs_build_sites_table;                                             // checks.c
bs_table_builder bs_build_parallelism_table, bs_build_blockers_table; // schedule.c
bs_table_builder bs_build_steps_table, bs_build_critical_path_table,
    bs_build_forecast_table;                                       // steps.c
bs_table_builder bs_build_includes_table, bs_build_rebuilds_table; // includes.c
bs_table_builder bs_build_regions_table;                           // memory.c
bs_table_builder bs_build_remarks_table;                           // remarks.c
bs_table_builder bs_build_advice_table;                            // advice.c
