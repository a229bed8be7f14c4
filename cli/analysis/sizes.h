// Bytes by symbol, by group of symbols, by unit and by section. Each function returns an array.
#pragma once

#include "export/metrics/scope.h"

// Each is unavailable where there is no such part.
struct bs_sizes {
    int64_t code_bytes;
    int64_t data_bytes;
    int64_t bss_bytes;
    int64_t file_bytes;
    int64_t ram_bytes;
    int64_t retained_bytes;
};

// A symbol, a group of symbols or a unit, or else bytes that belong to none of them.
struct bs_size_row {
    bs_string_id name;
    bool is_synthetic;       // the name is ours, and in brackets, as "[padding]"
    enum bs_sharing sharing; // of a symbol
    int32_t symbol_count;
    struct bs_sizes sizes;
    const struct bs_unit *unit; // in a list of units
    // The rest is of a symbol.
    bs_string_id section;
    bs_string_id owner;       // its unit's source, or its input's name
    bs_string_id shared_with; // the symbol that has its bytes
};

// These are sorted by size, and rows with no code or data, such as debug info, come last. A local
// symbol has a row for each unit that defines one of its name.
struct bs_size_row *bs_measure_symbols(const struct bs_scope *scope);
// With `counts_only_symbols`, strings, constants and unwind entries belong to no unit.
struct bs_size_row *bs_measure_units(const struct bs_scope *scope, bool counts_only_symbols);

// Empty when no symbol is in any group, as for the namespaces of a C program.
enum bs_symbol_grouping : uint8_t { BS_BY_ARCHIVE, BS_BY_NAMESPACE, BS_BY_TEMPLATE };
struct bs_size_row *bs_measure_symbol_groups(const struct bs_scope *scope,
                                             enum bs_symbol_grouping grouping);

struct bs_section_size {
    bs_string_id name;
    bool is_synthetic; // the headers or the padding, which have no area and no size in memory
    enum bs_area area;
    int64_t file_bytes;
    int64_t memory_bytes;
};

struct bs_section_size *bs_measure_sections(const struct bs_scope *scope);
