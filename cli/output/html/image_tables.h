// Tables of sizes in which a row belongs to one image and one unit. The report's own tables sum
// over the images.
#pragma once

#include "analysis/unit_labels.h"
#include "output/views/table.h"

// Borrows the scope and the labels, and owns its array.
struct bs_image_list {
    const struct bs_scope *scope;
    const struct bs_unit_labels *labels;
    const struct bs_image **images;
};

// Each symbol of each image, and the bytes that no symbol names. The column `referrer` holds the
// `id` of the symbol that precedes it on a shortest chain of references.
struct bs_table bs_build_image_symbols_table(const struct bs_image_list *list);

// The symbols on the chains to the rows of `symbols` that are not in it, with the same columns.
struct bs_table bs_build_referrers_table(const struct bs_image_list *list,
                                         const struct bs_table *symbols);

// The bytes of each unit in each image.
struct bs_table bs_build_image_units_table(const struct bs_image_list *list);
