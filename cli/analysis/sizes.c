#include "analysis/sizes.h"

#include "analysis/image_parts.h"
#include "analysis/symbol_names.h"
#include "analysis/unit_labels.h"
#include "model/template_sets.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <string.h>

struct size_list {
    struct bs_size_row *rows;
    struct bs_hash_map indexes;
};

static struct bs_size_row *get_row(struct size_list *list, uint64_t key, bs_string_id name,
                                   bool is_synthetic) {
    return bs_get_or_append(list->rows, &list->indexes, key, name, is_synthetic,
                            .sizes = {BS_UNAVAILABLE, BS_UNAVAILABLE, BS_UNAVAILABLE,
                                      BS_UNAVAILABLE, BS_UNAVAILABLE, BS_UNAVAILABLE});
}

static struct bs_size_row *get_synthetic_row(struct size_list *list, bs_string_id name) {
    return get_row(list, bs_pointer_key(name), name, true);
}

static void add_part(struct bs_size_row *row, const struct bs_part *part) {
    if (part->area == BS_AREA_CODE || part->area == BS_AREA_DATA)
        bs_accumulate(part->area == BS_AREA_CODE ? &row->sizes.code_bytes : &row->sizes.data_bytes,
                      part->bytes);
    if (part->area == BS_AREA_BSS)
        bs_accumulate(&row->sizes.bss_bytes, part->memory_bytes);
    if (part->is_writable)
        bs_accumulate(&row->sizes.ram_bytes, part->memory_bytes);
    bs_accumulate(&row->sizes.file_bytes, part->bytes);
    row->symbol_count += part->symbol != nullptr;
}

static bool is_shared(const struct bs_part *part) {
    return part->symbol && !part->symbol->bytes;
}

static bool has_code_or_data(const struct bs_size_row *row) {
    return row->sizes.code_bytes >= 0 || row->sizes.data_bytes >= 0;
}

static int compare_sizes(const void *first, const void *second) {
    const struct bs_size_row *left = first;
    const struct bs_size_row *right = second;
    int order = bs_order(has_code_or_data(right), has_code_or_data(left));
    order = order ? order : bs_order(right->sizes.file_bytes, left->sizes.file_bytes);
    return order ? order : bs_compare_strings(left->name, right->name);
}

static struct bs_size_row *finish_list(struct size_list *list) {
    bs_map_free(&list->indexes);
    bs_sort(list->rows, compare_sizes);
    return list->rows;
}

struct symbol_list {
    struct size_list list;
    bs_string_id holder; // the last symbol that had bytes
};

// As the complete and the base variant of a constructor, which demangle to one name.
static bool are_variants(const char *first, const char *second) {
    size_t at = 0;
    while (first[at] && first[at] == second[at])
        at++;
    return at && first[at] && second[at] && bs_is_mangled(first) && strchr("CD", first[at - 1]) &&
           strcmp(first + at + 1, second + at + 1) == 0;
}

static void add_symbol(const struct bs_part *part, void *context) {
    struct symbol_list *symbols = context;
    const struct bs_symbol *symbol = part->symbol;
    if (!symbol) {
        add_part(get_synthetic_row(&symbols->list, part->remainder), part);
        return;
    }
    if (is_shared(part) && (!symbols->holder || are_variants(symbol->name, symbols->holder)))
        return;
    // The members of a library that no run recorded are all that can explain a change in it.
    const bool is_library = part->image->kind == BS_STATIC_LIBRARY;
    const bool is_named_member = is_library && !part->image->run && part->input && !part->unit;
    const bs_string_id owner = part->unit        ? part->unit->source
                               : is_named_member ? part->input->member
                               : part->input     ? bs_get_input_name(part->input)
                                                 : nullptr;
    struct bs_size_row *row = get_row(
        &symbols->list,
        bs_combine_keys(bs_pointer_key(symbol->name), symbol->local ? bs_pointer_key(owner) : 0),
        symbol->name, is_library && !is_named_member);
    row->section = part->section;
    row->owner = owner ? owner : row->owner;
    // One image may fold a function that another keeps.
    if (!is_shared(part) || !row->symbol_count) {
        row->sharing = is_shared(part) ? symbol->sharing : BS_NOT_SHARED;
        row->shared_with = is_shared(part) ? symbols->holder : nullptr;
    }
    symbols->holder = is_shared(part) ? symbols->holder : symbol->name;
    const struct bs_retention *retention = bs_get_retention(part->image, symbol);
    if (retention && retention->retained_bytes >= 0)
        bs_accumulate(&row->sizes.retained_bytes, retention->retained_bytes);
    add_part(row, part);
}

struct bs_size_row *bs_measure_symbols(const struct bs_scope *scope) {
    struct symbol_list symbols = {};
    bs_visit_parts(scope, true, add_symbol, &symbols);
    return finish_list(&symbols.list);
}

// Null for a symbol that is in no group.
static bs_string_id find_group(const struct bs_part *part, enum bs_symbol_grouping grouping) {
    if (grouping == BS_BY_ARCHIVE)
        return part->input && part->input->member ? part->input->path : nullptr;
    if (!part->symbol || !bs_is_mangled(part->symbol->name))
        return nullptr;
    const bs_string_id name = bs_get_qualified_name(part->symbol->name);
    if (grouping == BS_BY_NAMESPACE)
        return bs_get_outermost_scope(name);
    const bs_string_id set = bs_get_template_set(name);
    return strstr(set, "<$>") ? set : nullptr;
}

// Adds to the rows that the units or the archives have already.
static void add_retained_sizes(struct size_list *list, const struct bs_scope *scope,
                               bool is_by_archive) {
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_measured_images(scope);
    bs_each (image, images) {
        bs_each (input, bs_has_references(*image) ? (*image)->inputs : nullptr) {
            const struct bs_unit *unit = bs_get_owning_unit(scope->report, input);
            const ptrdiff_t index = bs_map_find(
                &list->indexes, is_by_archive ? bs_pointer_key(input->path) : bs_pointer_key(unit));
            if (index >= 0 && input->retained_bytes >= 0)
                bs_accumulate(&list->rows[index].sizes.retained_bytes,
                              is_by_archive ? input->archive_retained_bytes
                                            : input->retained_bytes);
        }
    }
}

struct group_list {
    struct size_list list;
    enum bs_symbol_grouping grouping;
    bs_string_id ungrouped_name;
    bool has_group;
};

static void add_to_group(const struct bs_part *part, void *context) {
    struct group_list *groups = context;
    if (is_shared(part))
        return;
    const bs_string_id group = find_group(part, groups->grouping);
    groups->has_group |= group != nullptr;
    add_part(
        group ? get_row(&groups->list, bs_pointer_key(group), group, false)
              : get_synthetic_row(&groups->list,
                                  part->symbol || (part->input && groups->grouping == BS_BY_ARCHIVE)
                                      ? groups->ungrouped_name
                                      : part->remainder),
        part);
}

struct bs_size_row *bs_measure_symbol_groups(const struct bs_scope *scope,
                                             enum bs_symbol_grouping grouping) {
    static const char *const ungrouped_names[] = {[BS_BY_ARCHIVE] = "[in no archive]",
                                                  [BS_BY_NAMESPACE] = "[global]",
                                                  [BS_BY_TEMPLATE] = "[no template]"};
    struct group_list groups = {.grouping = grouping,
                                .ungrouped_name = bs_intern(ungrouped_names[grouping])};
    bs_visit_parts(scope, false, add_to_group, &groups);
    if (grouping == BS_BY_ARCHIVE)
        add_retained_sizes(&groups.list, scope, true);
    if (!groups.has_group)
        arrfree(groups.list.rows);
    return finish_list(&groups.list);
}

struct unit_list {
    struct size_list list;
    bool counts_only_symbols;
    // An input's symbols mostly follow each other.
    const struct bs_input *last_input;
    bs_string_id last_name;
};

static bs_string_id describe_other_owner(struct unit_list *units, const struct bs_part *part) {
    if (!part->symbol && !part->input)
        return part->remainder;
    if (!units->last_name || part->input != units->last_input)
        units->last_name = !part->input ? bs_intern("[symbols of no known unit]")
                           : part->input->origin == BS_TOOLCHAIN
                               ? bs_intern("[toolchain]")
                               : bs_format("[%s]", bs_get_input_name(part->input));
    units->last_input = part->input;
    return units->last_name;
}

static void add_to_unit(const struct bs_part *part, void *context) {
    struct unit_list *units = context;
    if (!part->symbol && units->counts_only_symbols)
        add_part(get_synthetic_row(&units->list, part->remainder), part);
    else if (!is_shared(part))
        add_part(part->unit
                     ? get_row(&units->list, bs_pointer_key(part->unit), part->unit->source, false)
                     : get_synthetic_row(&units->list, describe_other_owner(units, part)),
                 part);
}

static void add_unit_row(struct size_list *list, const struct bs_scope *scope,
                         const struct bs_unit *unit, bs_string_id label) {
    struct bs_size_row *row = get_row(list, bs_pointer_key(unit), label, false);
    row->unit = unit;
    // With no image to look at, a unit's bytes are its object's.
    if (!arrlen(scope->links) && unit->object.code_bytes >= 0) {
        add_part(row, &(struct bs_part){.area = BS_AREA_CODE, .bytes = unit->object.code_bytes});
        add_part(row, &(struct bs_part){.area = BS_AREA_DATA, .bytes = unit->object.data_bytes});
    }
}

struct bs_size_row *bs_measure_units(const struct bs_scope *scope, bool counts_only_symbols) {
    struct unit_list units = {.counts_only_symbols = counts_only_symbols};
    struct bs_unit_labels labels = bs_create_unit_labels(scope);
    bs_each (unit, scope->units)
        add_unit_row(&units.list, scope, *unit, bs_get_unit_label(&labels, *unit));
    bs_each (unit, scope->basic_units)
        add_unit_row(&units.list, scope, *unit, bs_get_unit_label(&labels, *unit));
    bs_free_unit_labels(&labels);
    bs_visit_parts(scope, false, add_to_unit, &units);
    add_retained_sizes(&units.list, scope, false);
    return finish_list(&units.list);
}

struct bs_section_size *bs_measure_sections(const struct bs_scope *scope) {
    const bs_string_id headers = bs_intern("[ELF headers]");
    const bs_string_id padding = bs_intern("[padding]");
    struct bs_section_size *rows = nullptr;
    struct bs_hash_map indexes = {};
    BS_AUTO_ARRAY const struct bs_image **images = bs_list_measured_images(scope);
    bs_each (image, images) {
        int64_t padding_bytes = (*image)->total_bytes - (*image)->header_bytes;
        bs_each (section, (*image)->sections) {
            struct bs_section_size *row =
                bs_get_or_append(rows, &indexes, bs_pointer_key(section->name), section->name);
            row->area = section->area;
            row->memory_bytes += section->memory_bytes;
            row->file_bytes += section->bytes;
            padding_bytes -= section->bytes;
        }
        bs_get_or_append(rows, &indexes, bs_pointer_key(headers), headers, true)->file_bytes +=
            (*image)->header_bytes;
        bs_get_or_append(rows, &indexes, bs_pointer_key(padding), padding, true)->file_bytes +=
            padding_bytes;
    }
    bs_map_free(&indexes);
    return rows;
}
