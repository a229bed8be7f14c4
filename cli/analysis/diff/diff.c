#include "analysis/diff/diff.h"

#include "analysis/diff/remark_changes.h"
#include "analysis/image_parts.h"
#include "export/metrics/critical_path.h"
#include "export/metrics/times.h"
#include "util/array.h"

bool bs_names_pair(const struct bs_subject *subject) {
    return !subject->before->report->redacted && !subject->after->report->redacted;
}

bool bs_steps_pair(const struct bs_subject *subject) {
    const struct bs_scope *const sides[] = {subject->before, subject->after};
    bs_each_fixed (side, sides)
        bs_each (scope, *side)
            if (!bs_get_scope_steps(scope))
                return false;
    return bs_names_pair(subject) &&
           bs_get_gaps(subject->before).command.key == bs_get_gaps(subject->after).command.key;
}

bool bs_has_sizes(const struct bs_scope *scope) {
    const struct bs_image **images = bs_list_measured_images(scope);
    const bool any = arrlen(images) || (arrlen(scope->units) && !arrlen(scope->links));
    arrfree(images);
    return any;
}

static bool is_stripped(const struct bs_scope *scope) {
    bs_each (link, scope->links)
        if ((*link)->stripped)
            return true;
    return false;
}

// The bytes of an object that has a unit on one side only would read as a change of that unit.
static bool has_paired_unit_sizes(const struct bs_subject *subject) {
    const struct bs_scope *before = subject->before;
    const struct bs_scope *after = subject->after;
    return (bs_knows_every_unit(before) && bs_knows_every_unit(after)) ||
           (arrlen(before->units) && arrlen(after->units) &&
            bs_get_gaps(before).counts.key == bs_get_gaps(after).counts.key);
}

static void add_causes(struct bs_diff *diff, const char *key, const char *noun,
                       struct bs_cause_query query) {
    arrput(diff->causes,
           ((struct bs_cause_list){key, noun, bs_get_breakdown_measure(query.breakdown),
                                   bs_find_causes(diff->subjects, query)}));
}

// The sections of such an image are not those of its script.
static bool has_failed_link(const struct bs_scope *scope) {
    bs_each (link, scope->links)
        if ((*link)->is_failed)
            return true;
    return false;
}

// What a failed build did not get to would read as gone.
static bool lacks_output(const struct bs_subject *subjects) {
    bs_each (subject, subjects) {
        const struct bs_scope *const pairs[][2] = {{subject->before, subjects->before},
                                                   {subject->after, subjects->after}};
        bs_each_fixed (pair, pairs) {
            const struct bs_scope *own = (*pair)[0];
            if (bs_describe_run_failure((*pair)[1]->report) &&
                (!own || (own->image && !arrlen(own->image->sections))))
                return true;
        }
    }
    return false;
}

static void add_size_causes(struct bs_diff *diff) {
    const struct bs_subject *subject = diff->subjects;
    const struct bs_scope *before = subject->before;
    const struct bs_scope *after = subject->after;
    if (!bs_has_sizes(before) || !bs_has_sizes(after) || lacks_output(diff->subjects))
        return;
    if (bs_names_pair(subject))
        arrput(diff->causes, ((struct bs_cause_list){"references", "reference", BS_BYTES,
                                                     bs_find_reference_causes(
                                                         diff->subjects, arrlen(diff->subjects))}));
    // Bytes that lose their record or their symbol move to another row, which is no change.
    if (bs_names_pair(subject) && is_stripped(before) == is_stripped(after)) {
        if (has_paired_unit_sizes(subject))
            add_causes(diff, "units", "unit",
                       (struct bs_cause_query){BS_UNIT_BYTES, BS_FILE_AND_BSS_BYTES});
        add_causes(diff, "symbols", "symbol",
                   (struct bs_cause_query){BS_SYMBOL_BYTES, BS_FILE_AND_BSS_BYTES});
    }
    if (!has_failed_link(before) && !has_failed_link(after))
        add_causes(diff, "sections", "section", (struct bs_cause_query){BS_SECTION_BYTES});
}

// Only for the symbols that can be shown.
static void add_decisions(struct bs_diff *diff) {
    enum { MAX_SYMBOL_COUNT = 1000 };
    struct bs_remark_changes *changes = bs_compare_remarks(diff->subjects);
    diff->vectorization = bs_describe_vectorization_changes(changes, nullptr, nullptr);
    bs_each (list, changes ? diff->causes : nullptr)
        for (ptrdiff_t i = 0; strcmp(list->key, "symbols") == 0 && i < arrlen(list->causes) &&
                              (i < MAX_SYMBOL_COUNT || !diff->top);
             i++)
            list->causes[i].decisions =
                bs_describe_function_decisions(changes, list->causes[i].name);
    bs_free_remark_changes(changes);
}

// A unit that has no record on one side would read as new.
static void add_work_causes(struct bs_diff *diff) {
    const struct bs_subject *subject = diff->subjects;
    if (!bs_can_explain_work(subject) ||
        bs_get_gaps(subject->before).counts.key != bs_get_gaps(subject->after).counts.key)
        return;
    diff->work = bs_find_work_changes(subject, BS_ALL_WORK);
    arrput(diff->causes, ((struct bs_cause_list){"work", "work", BS_WORK, diff->work.causes}));
    arrput(diff->causes,
           ((struct bs_cause_list){"unit_work", "unit work", BS_WORK, diff->work.units}));
}

static void add_time_causes(struct bs_diff *diff) {
    const struct bs_subject *subject = diff->subjects;
    if (bs_names_pair(subject))
        arrput(diff->causes, ((struct bs_cause_list){"includes", "include", BS_WORK,
                                                     bs_find_include_causes(subject)}));
    if (bs_steps_pair(subject))
        add_causes(diff, "steps", "step", (struct bs_cause_query){BS_STEP_TIME});
    if (!bs_compute_times(subject->before).compiles || !bs_compute_times(subject->after).compiles ||
        bs_get_gaps(subject->before).times.key != bs_get_gaps(subject->after).times.key)
        return;
    const bool is_repeated = arrlen(subject->after) > 1;
    if (is_repeated)
        add_causes(diff, "stages", "stage", (struct bs_cause_query){BS_STAGE_TIME});
    add_causes(diff, "families", "pass family", (struct bs_cause_query){BS_FAMILY_TIME});
    // GCC and Clang have only families in common.
    if (subject->before->units[0]->toolchain.compiler ==
        subject->after->units[0]->toolchain.compiler)
        add_causes(diff, "passes", "pass", (struct bs_cause_query){BS_PASS_TIME});
    if (bs_names_pair(subject))
        add_causes(diff, "unit_times", "unit CPU", (struct bs_cause_query){BS_UNIT_CPU_TIME});
    if (bs_names_pair(subject) && is_repeated)
        add_causes(diff, "function_times", "function CPU",
                   (struct bs_cause_query){BS_FUNCTION_TIME});
}

struct bs_diff bs_compute_diff(const struct bs_subject *subjects, bs_string_id before_label,
                               bs_string_id after_label, ptrdiff_t top) {
    struct bs_diff diff = {{before_label, after_label}, subjects, .top = top};
    bs_each (subject, subjects)
        if (subject->before && subject->after)
            bs_add_metric_changes(&diff.metrics, subject);
    diff.setup = bs_find_setup_changes(subjects);
    add_size_causes(&diff);
    add_decisions(&diff);
    add_work_causes(&diff);
    add_time_causes(&diff);
    if (bs_names_pair(subjects))
        diff.sites = bs_find_site_changes(subjects);
    return diff;
}

void bs_free_diff(struct bs_diff *diff) {
    bs_each (list, diff->causes)
        arrfree(list->causes);
    arrfree(diff->causes);
    arrfree(diff->metrics);
    arrfree(diff->setup);
    arrfree(diff->sites);
}
