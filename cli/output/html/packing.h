// The compact JSON that the page reads: rows are arrays, and a text is a position in one list.
#pragma once

#include "output/views/table.h"

#include <jansson.h>

struct bs_packer {
    json_t *names; // borrowed from the document
    struct bs_hash_map positions;
};

// The position of the text in the list, or JSON's null for none.
json_t *bs_pack_name(struct bs_packer *packer, bs_string_id name);

// The page's word for a type, as "bytes".
const char *bs_get_cell_type_name(enum bs_cell_type type);

// JSON's null for NAN. Times stay microseconds.
json_t *bs_pack_number(enum bs_cell_type type, double number);

struct bs_cut_table {
    const struct bs_table *whole;
    struct bs_table kept; // a copy of the rows that bs_table_limit keeps
    ptrdiff_t folded_count;
};

struct bs_cut_table bs_cut_table(const struct bs_table *table, ptrdiff_t top, const char *filter);
// Frees `cut.kept`.
json_t *bs_pack_cut_table(struct bs_packer *packer, struct bs_cut_table cut);

// Cuts the table and packs it.
json_t *bs_pack_table(struct bs_packer *packer, const struct bs_table *table, ptrdiff_t top,
                      const char *filter);
