#include "output/tables/tables.h"

#include <string.h>

const struct bs_table_kind bs_table_kinds[] = {
    {"regions", "Memory regions", bs_build_regions_table, .listed = true},
    {"steps", "Slowest steps", bs_build_steps_table, .listed = true},
    {"critical_path", "Critical path", bs_build_critical_path_table, .listed = true,
     .is_sequence = true},
    {"forecast", "Wall time by number of jobs", bs_build_forecast_table, .whole = true,
     .listed = true},
    {"stages", "Stages", bs_build_stages_table, .whole = true, .listed = true},
    {"families", "Pass families", bs_build_families_table, .listed = true},
    {"passes", "Slowest passes", bs_build_passes_table, .listed = true},
    {"units", "Slowest units", bs_build_units_table, .listed = true},
    {"headers", "Costliest headers", bs_build_headers_table, .listed = true},
    {"includes", "Costliest #include directives", bs_build_includes_table, .listed = true},
    {"rebuilds", "Headers whose edits rebuild most", bs_build_rebuilds_table, .listed = true},
    {"templates", "Costliest template instances", bs_build_templates_table, .listed = true},
    {"template_sets", "Costliest templates, over all their instances", bs_build_template_sets_table,
     .listed = true},
    {"functions", "Slowest functions to compile", bs_build_functions_table, .listed = true},
    {"duplicates", "Functions compiled in many units", bs_build_duplicates_table, .listed = true},
    {"discarded", "Functions that the linker threw away", bs_build_discarded_table, .listed = true},
    {"parallelism", "Parallelism over time", bs_build_parallelism_table, .whole = true,
     .listed = true},
    {"blockers", "Jobs that held the build up", bs_build_blockers_table, .listed = true},
    {"images", "Images", bs_build_images_table, .listed = true},
    {"areas", "Size breakdown", bs_build_areas_table, .whole = true, .listed = true},
    {"sections", "Largest sections", bs_build_sections_table, .listed = true},
    {"unit_sizes", "Largest units", bs_build_unit_sizes_table, .listed = true},
    {"archives", "Largest archives", bs_build_archives_table, .listed = true},
    {"namespaces", "Largest namespaces", bs_build_namespaces_table, .listed = true},
    {"symbol_sets", "Largest templates, over all their instances", bs_build_symbol_sets_table,
     .listed = true},
    {"symbols", "Largest symbols", bs_build_symbols_table, .listed = true},
    {"virtual_calls", "Virtual call sites", bs_build_virtual_calls_table, .whole = true,
     .listed = true},
    {"checks", "Runtime checks alive at five points", bs_build_checks_table, .whole = true,
     .listed = true},
    {"hot_spots", "Functions with the most surviving checks and virtual calls",
     bs_build_hot_spots_table, .listed = true},
    {"sites", "Sites", bs_build_sites_table, .listed = false},
    {"remarks", "Optimization remarks", bs_build_remarks_table, .listed = true},
    {"unrecorded", "Linked objects without a record", bs_build_unrecorded_table, .listed = true},
    {"unrecorded_steps", "Steps that were not recorded", bs_build_unrecorded_steps_table,
     .listed = true},
    {"advice", "Recommendations", bs_build_advice_table, .whole = true, .listed = true},
    {},
};

const struct bs_table_kind *bs_find_table_kind(const char *key, struct bs_error *error) {
    bs_string_id known = nullptr;
    for (const struct bs_table_kind *kind = bs_table_kinds; kind->key; kind++) {
        if (strcmp(kind->key, key) == 0)
            return kind;
        known = known ? bs_format("%s, %s", known, kind->key) : kind->key;
    }
    bs_set_error(error, "there is no table \"%s\"; there are %s", key, known);
    return nullptr;
}

struct bs_table bs_build_table(const struct bs_table_kind *kind, const struct bs_scope *scope) {
    struct bs_table table = kind->build(scope);
    table.key = kind->key;
    table.title = kind->title;
    return table;
}
