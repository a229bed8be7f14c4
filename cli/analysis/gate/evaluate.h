// Evaluates one rule on one metric of one subject.
#pragma once

#include "analysis/diff/metric_changes.h"
#include "analysis/gate/gate.h"
#include "export/metrics/metrics.h"

// A subject's metrics, with those that only `check` has. The lists are arrays.
struct bs_subject_metrics {
    const struct bs_subject *subject;
    struct bs_metric *current;
    struct bs_metric **baselines;
    struct bs_metric_change *changes; // if both sides have repeated runs
};

struct bs_subject_metrics bs_collect_subject_metrics(const struct bs_subject *subject);
void bs_free_subject_metrics(struct bs_subject_metrics *metrics);

// Exits if a rule of the user's names a metric that is unavailable, or has a unit that does not
// fit.
struct bs_finding bs_evaluate_rule(const struct bs_subject_metrics *metrics,
                                   const struct bs_rule *rule, const struct bs_metric *metric);
