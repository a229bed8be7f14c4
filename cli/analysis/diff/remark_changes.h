// The vectorization, inlining and unrolling decisions that differ between two builds.
#pragma once

#include "analysis/diff/subjects.h"

struct bs_remark_changes;

// Compares the first report of each side. Null unless every unit of both has remarks, with their
// link-time work, and their names can be paired.
struct bs_remark_changes *bs_compare_remarks(const struct bs_subject *subject);

// As "2 loops newly vectorized (a.c:12, a.c:30); now inlines foo and 3 more". A function's clones
// count with it. Null if nothing changed, or if `changes` is null.
bs_string_id bs_describe_function_decisions(const struct bs_remark_changes *changes,
                                            bs_string_id demangled_symbol_name);

// As "1 loop is no longer vectorized: a.c:12 in add (possible dependence between data-refs)". Null
// if no loop changed, or if `changes` is null. Sets `*file` and `*line` to the location of the
// first loop that is no longer vectorized, or to null and 0. It is the location in the new build,
// if that has a remark on the loop. Either pointer may be null.
bs_string_id bs_describe_vectorization_changes(const struct bs_remark_changes *changes,
                                               bs_string_id *file, int32_t *line);

// Accepts null.
void bs_free_remark_changes(struct bs_remark_changes *changes);
