// Finds what the NAME of `why` stands for.
#pragma once

#include "analysis/reference_chains.h"

enum bs_why_kind : uint8_t {
    BS_WHY_UNIT,
    BS_WHY_HEADER,
    BS_WHY_TEMPLATE,
    BS_WHY_SYMBOL,
    BS_WHY_MEMBER
};
extern const char *const bs_why_kind_names[];

struct bs_why_subject {
    enum bs_why_kind kind;
    bs_string_id name; // which names it alone
    const struct bs_unit *unit;
    // Of a symbol or a member, in the first image that has it.
    struct bs_symbol_use use;
    const struct bs_input *member;
    ptrdiff_t image_count;
    const struct bs_image *last_image;
};

// An array of the subjects that match best: by their whole name, or else by its end. A header may
// be written as in an #include, and a template with or without arguments.
struct bs_why_subject *bs_find_why_subjects(const struct bs_scope *scope, const char *name);
