// Where a change in compile work comes from.
#pragma once

#include "analysis/diff/causes.h"

enum bs_work_part : uint8_t { BS_FRONTEND_WORK = 1, BS_BACKEND_WORK = 2, BS_ALL_WORK = 3 };

// The part that a work.* metric measures.
enum bs_work_part bs_get_work_part(const char *metric);

// Every unit is in one of these.
enum bs_unit_group : uint8_t {
    BS_UNCHANGED_UNITS, // their own source is the same
    BS_EDITED_UNITS,
    BS_NEW_UNITS,
    BS_REMOVED_UNITS,
    BS_LINK_TIME_UNITS,
    BS_UNVERIFIED_UNITS, // a record has no digest of the source
    BS_UNIT_GROUP_COUNT
};

extern const char *const bs_unit_group_names[];

struct bs_work_changes {
    double change;
    // These sum to `change`. A unit counts if its work changed.
    double group_changes[BS_UNIT_GROUP_COUNT];
    int64_t group_counts[BS_UNIT_GROUP_COUNT];
    // Arrays, with the largest change first. Causes of different categories may overlap, as a
    // header does with the templates that it instantiates.
    struct bs_cause *causes;
    struct bs_cause *units;
};

// Whether both sides have work and names, from the same compilers.
bool bs_can_explain_work(const struct bs_subject *subject);
struct bs_work_changes bs_find_work_changes(const struct bs_subject *subject,
                                            enum bs_work_part part);
void bs_free_work_changes(struct bs_work_changes *changes);
