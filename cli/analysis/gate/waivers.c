// Lets a commit accept the growth of one metric.
#include "analysis/gate/gate.h"

#include "util/array.h"

#include <strings.h>

static bool is_named(const struct bs_finding *finding, const char *name) {
    const bs_string_id image = bs_get_subject_name(finding->subject);
    return strcasecmp(name, finding->metric) == 0 ||
           (image && strcasecmp(name, bs_format("%s/%s", image, finding->metric)) == 0);
}

// Returns why it has no effect, or null. A waiver does not cover what was not measured.
static const char *apply_waiver(struct bs_gate *gate, const struct bs_waiver *waiver,
                                bool is_redacted) {
    size_t length = strcspn(waiver->text, " \t,:");
    const bs_string_id name = bs_intern_bytes(waiver->text, length);
    length += strspn(waiver->text + length, " \t,:-");
    if (!waiver->text[length])
        return "it gives no reason after the metric";
    bool is_checked = false;
    bs_each (finding, gate->findings) {
        if (!is_named(finding, name))
            continue;
        is_checked = true;
        if (finding->ruling == BS_BROKEN) {
            finding->ruling = BS_WAIVED;
            finding->waiver = is_redacted
                                  ? "a commit"
                                  : bs_format("%s: %s", waiver->commit, waiver->text + length);
            gate->failures--;
        }
    }
    return is_checked ? nullptr : "no rule checks a metric of that name";
}

void bs_apply_waivers(struct bs_gate *gate, const struct bs_waiver *waivers, bool is_redacted) {
    bs_each (waiver, waivers) {
        const char *fault = apply_waiver(gate, waiver, is_redacted);
        if (fault)
            arrput(gate->notes, bs_format("A " BS_WAIVER_TRAILER " trailer%s is ignored: %s.",
                                          is_redacted ? ""
                                                      : bs_format(" of %s, \"%s\",", waiver->commit,
                                                                  waiver->text),
                                          fault));
    }
}
