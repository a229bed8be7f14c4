#include "export/metrics/findings.h"

#include "export/metrics/scope.h"
#include "util/array.h"
#include "util/memory.h"
#include "util/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// Each has its own lock, since one answer asks for others.
struct finding {
    const struct bs_finding_kind *kind;
    struct finding *next;
    pthread_mutex_t lock;
    atomic_bool is_computed;
    alignas(max_align_t) char result[];
};

struct bs_findings {
    struct finding *_Atomic first;
};

struct bs_findings *bs_create_findings(void) {
    return bs_allocate(1, sizeof(struct bs_findings));
}

void bs_free_findings(struct bs_findings *findings) {
    for (struct finding *finding = findings ? findings->first : nullptr, *next = nullptr; finding;
         finding = next) {
        next = finding->next;
        if (finding->is_computed)
            finding->kind->release(finding->result);
        free(finding);
    }
    free(findings);
}

static struct finding *find_or_add_finding(struct bs_findings *findings,
                                           const struct bs_finding_kind *kind) {
    for (;;) {
        struct finding *first = findings->first;
        for (struct finding *finding = first; finding; finding = finding->next)
            if (finding->kind == kind)
                return finding;
        struct finding *added = bs_allocate(1, sizeof *added + kind->size);
        *added = (struct finding){kind, first, PTHREAD_MUTEX_INITIALIZER};
        if (!atomic_compare_exchange_strong(&findings->first, &first, added))
            free(added);
    }
}

struct computation {
    const struct bs_scope *scope;
    struct finding *finding;
};

static void compute_finding(void *context) {
    const struct computation *computation = context;
    struct finding *finding = computation->finding;
    if (!finding->is_computed)
        finding->kind->compute(computation->scope, finding->result);
    finding->is_computed = true;
}

const void *bs_get_finding(const struct bs_scope *scope, const struct bs_finding_kind *kind) {
    struct finding *finding = find_or_add_finding(scope->findings, kind);
    if (!finding->is_computed)
        bs_run_locked(&finding->lock, compute_finding, &(struct computation){scope, finding});
    return finding->result;
}
