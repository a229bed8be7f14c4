// Holds a build to its rules.
#pragma once

#include "analysis/diff/causes.h"
#include "analysis/gate/rules.h"

enum bs_rule_result : uint8_t {
    BS_HELD,
    BS_BROKEN,
    BS_UNPROVEN, // unrecorded work leaves the result open
    BS_WAIVED,   // broken, and accepted by a commit
    BS_SKIPPED,  // the metric does not apply; the gate keeps no such finding
};

#define BS_INCONCLUSIVE_REASON "the limit is within the confidence interval"

struct bs_finding {
    const struct bs_subject *subject;
    const struct bs_rule *rule;
    bs_string_id metric;
    double value;    // NAN if it is unavailable, and so is the bound
    double baseline; // NAN without one
    double bound;
    enum bs_rule_result ruling;
    bool partial; // the value leaves out work that the baseline had

    bs_string_id cause; // set by bs_explain_findings, unless it held
    const char *reason; // why it is unproven, or skipped
    const char *remedy;
    bs_string_id waiver; // the commit and the reason that it gives
    // An array of the places that its causes are in, the likeliest first. bs_explain_findings sets
    // it.
    struct bs_source_location *candidates;
    struct bs_source_location location; // the best of those, as a path in the repository
};

// Borrows from the subjects and rules.
struct bs_gate {
    struct bs_finding *findings;
    bs_string_id *notes; // on what was checked in another way, or not at all
    ptrdiff_t failures;
    bs_string_id *baselines; // a sentence on each that was found in the history
};

struct bs_waiver {
    bs_string_id commit; // abbreviated
    bs_string_id text;   // of the trailer: "[IMAGE/]METRIC reason"
};

#define BS_WAIVER_TRAILER "Buildstats-Accept"

// waivers.c. Reasons are the user's text, so a redacted verdict has none.
void bs_apply_waivers(struct bs_gate *gate, const struct bs_waiver *waivers, bool is_redacted);
void bs_free_gate(struct bs_gate *gate);

// Exits on a rule that cannot be applied.
struct bs_gate bs_apply_rules(const struct bs_subject *subjects, const struct bs_rule *rules,
                              bool has_baselines);
