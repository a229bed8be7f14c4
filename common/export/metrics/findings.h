// Answers that many views need, each kept with its scope from when it is first asked for. So change
// the report, as by redacting it, before that. Any thread may ask.
#pragma once

#include <stddef.h>

struct bs_scope;
struct bs_findings;

struct bs_findings *bs_create_findings(void);
void bs_free_findings(struct bs_findings *findings);

struct bs_finding_kind {
    size_t size;
    void (*compute)(const struct bs_scope *scope, void *result);
    void (*release)(void *result);
};

const void *bs_get_finding(const struct bs_scope *scope, const struct bs_finding_kind *kind);

// Defines `type getter(const struct bs_scope *)`, which calls `compute` once for each scope. The
// scope owns the result, and gives its address to `release`, which is `(void)` if there is nothing
// to free.
#define BS_DEFINE_FINDING(type, getter, compute, release)                               \
    static void compute_for_##getter(const struct bs_scope *scope, void *result) {      \
        *(typeof(type) *)result = compute(scope);                                       \
    }                                                                                   \
    static void release_for_##getter(void *result) {                                    \
        release(result);                                                                \
    }                                                                                   \
    type getter(const struct bs_scope *scope) {                                         \
        static const struct bs_finding_kind kind = {sizeof(type), compute_for_##getter, \
                                                    release_for_##getter};              \
        return *(typeof(type) const *)bs_get_finding(scope, &kind);                     \
    }
