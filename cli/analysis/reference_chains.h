// Reads the chains of references that an image stores.
#pragma once

#include "export/metrics/scope.h"

// A symbol of one image.
struct bs_symbol_use {
    const struct bs_image *image;
    const struct bs_symbol *symbol;
};

// Whether it comes from an object that is not the toolchain's.
bool bs_is_own_symbol(const struct bs_image *image, const struct bs_symbol *symbol);
// Null for a root, and if the image has no references.
const struct bs_symbol *bs_get_referrer(const struct bs_image *image,
                                        const struct bs_symbol *symbol);

// An array that ends with the symbol. It starts in the user's own code, or for a symbol of that
// code at a root or in the toolchain's start-up code.
const struct bs_symbol **bs_trace_reference_chain(struct bs_symbol_use use);

// As "sensor.c:12", or null.
bs_string_id bs_format_reference_location(const struct bs_retention *retention);

// The source of the symbol's unit, or its input's name, or null.
bs_string_id bs_get_symbol_owner(const struct bs_report *report, struct bs_symbol_use use);
