// Everything that differs between two builds, each measured once or in repeated runs.
#pragma once

#include "analysis/diff/causes.h"
#include "analysis/diff/metric_changes.h"
#include "analysis/diff/setup.h"
#include "analysis/diff/site_changes.h"
#include "analysis/diff/work_changes.h"

struct bs_cause_list {
    const char *key;
    const char *noun;
    enum bs_measure measure;
    struct bs_cause *causes;
};

// Borrows from the subjects.
struct bs_diff {
    bs_string_id labels[2]; // before and after
    const struct bs_subject *subjects;
    struct bs_setup_change *setup;
    struct bs_metric_change *metrics;
    struct bs_cause_list *causes; // of the first subject, as the sites are
    struct bs_site_change *sites;
    struct bs_work_changes work; // its arrays are among `causes`

    bs_string_id vectorization; // a sentence on the loops that changed, or null
    ptrdiff_t top; // rows of each list of causes to show; 0 shows all, and every metric
};

// Whether two scopes' names for units, symbols and sites can be paired.
bool bs_names_pair(const struct bs_subject *subject);

// Whether every run of both sides has steps, of builds that did the same work.
bool bs_steps_pair(const struct bs_subject *subject);

// Whether the scope has sections and symbols, rather than only GraalVM's sums.
bool bs_has_sizes(const struct bs_scope *scope);

struct bs_diff bs_compute_diff(const struct bs_subject *subjects, bs_string_id before_label,
                               bs_string_id after_label, ptrdiff_t top);
void bs_free_diff(struct bs_diff *diff);
