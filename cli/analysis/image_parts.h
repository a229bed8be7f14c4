// Splits images into parts that add up to their files' lengths.
#pragma once

#include "export/metrics/scope.h"

// A symbol, or bytes that belong to none. A symbol that shares its address has no bytes, and
// follows the one that has them.
struct bs_part {
    const struct bs_image *image;
    const struct bs_symbol *symbol;
    const struct bs_input *input; // that it came from, or null
    const struct bs_unit *unit;   // that made the input, or null; it may be a basic one
    bs_string_id remainder;       // for a part that is no symbol, as "[padding]"
    bs_string_id section;
    enum bs_area area;
    int64_t bytes; // in the file
    int64_t memory_bytes;
    bool is_writable;
};

// The unit that made the input, even a basic one, or null.
const struct bs_unit *bs_get_owning_unit(const struct bs_report *report,
                                         const struct bs_input *input);

// The scope's image, or all the final images of the build, as an array. None is GraalVM's.
const struct bs_image **bs_list_measured_images(const struct bs_scope *scope);

// With `by_section`, the bytes of each section that no symbol names are a part of their own.
typedef void bs_part_visitor(const struct bs_part *part, void *context);
void bs_visit_parts(const struct bs_scope *scope, bool by_section, bs_part_visitor *visit,
                    void *context);

// GraalVM's images have no sections, and only these sums. BS_AREA_OTHER is the rest of the file.
int64_t bs_get_area_size(const struct bs_image *image, enum bs_area area);
// The scope's image, or all the final images of the build, GraalVM's too, as an array.
const struct bs_image **bs_list_sized_images(const struct bs_scope *scope);
// Over those whose sections are known. Unavailable if there is none.
int64_t bs_sum_area_sizes(const struct bs_scope *scope, enum bs_area area);
