#include "model/merge.h"

#include "model/descriptors.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <sys/param.h>

struct rebase_context {
    bs_string_id from;
    bs_string_id to;
    int64_t *cells; // an array
};

static bs_string_id rebase_path(const struct rebase_context *roots, bs_string_id path) {
    // Names such as "<stdin>" are not paths.
    if (!path || *path == '<')
        return path;
    return bs_path_get_relative(roots->to, *path == '/' ? path : bs_path_join(roots->from, path));
}

static void rebase_table(struct rebase_context *context, const struct bs_field *table,
                         void *owner) {
    bs_each_field (column, table->descriptor) {
        if (column->type != BS_FIELD_PATH)
            continue;
        bs_read_field_column(table, owner, column, &context->cells);
        bool has_change = false;
        bs_each (cell, context->cells) {
            const int64_t rebased =
                bs_string_to_cell(rebase_path(context, bs_cell_to_string(*cell)));
            has_change |= rebased != *cell;
            *cell = rebased;
        }
        if (has_change)
            bs_write_field_column(table, owner, column, context->cells);
    }
}

static void rebase_struct(struct rebase_context *context, const struct bs_descriptor *descriptor,
                          void *owner) {
    bs_each_field (field, descriptor) {
        void *const address = bs_field_get_address(field, owner);
        if (field->type == BS_FIELD_PATH)
            *(bs_string_id *)address = rebase_path(context, *(bs_string_id *)address);
        else if (field->type == BS_FIELD_GROUP)
            rebase_struct(context, field->descriptor, address);
        else if (bs_field_is_table(field))
            rebase_table(context, field, owner);
        else if (field->type == BS_FIELD_LIST)
            for (size_t row = 0; row < bs_field_count_rows(field, owner); row++)
                rebase_struct(context, field->descriptor, bs_field_get_row(field, owner, row));
    }
}

void bs_report_rebase(struct bs_report *report, bs_string_id root) {
    struct rebase_context context = {report->root, root};
    if (report->root != root)
        rebase_struct(&context, &bs_report_descriptor, report);
    arrfree(context.cells);
    report->root = root;
}

bs_string_id bs_report_locate(const struct bs_report *report, bs_string_id path) {
    return bs_path_join(report->root ? report->root : bs_get_current_directory(), path);
}

static void drop_images(struct bs_image **images, bs_filter_predicate *should_drop, void *context) {
    size_t kept_count = 0;
    bs_each (image, *images) {
        if (should_drop(nullptr, image, context))
            bs_free_image(image);
        else
            (*images)[kept_count++] = *image;
    }
    arrsetlen(*images, kept_count);
}

static void drop_units(struct bs_unit **units, bs_filter_predicate *should_drop, void *context) {
    size_t kept_count = 0;
    bs_each (unit, *units) {
        if (should_drop(unit, nullptr, context))
            bs_free_unit(unit);
        else
            (*units)[kept_count++] = *unit;
    }
    arrsetlen(*units, kept_count);
}

void bs_drop_basic_units(struct bs_report *report, bs_filter_predicate *should_drop,
                         void *context) {
    drop_units(&report->basic_units, should_drop, context);
    bs_resolve_references(report);
}

static ptrdiff_t count_outputs(const struct bs_report *report) {
    return arrlen(report->units) + arrlen(report->images) + arrlen(report->other_images);
}

void bs_report_drop(struct bs_report *report, bs_filter_predicate *should_drop, void *context) {
    const ptrdiff_t old_count = count_outputs(report);
    drop_units(&report->units, should_drop, context);
    drop_images(&report->images, should_drop, context);
    drop_images(&report->other_images, should_drop, context);
    if (count_outputs(report) != old_count)
        bs_resolve_references(report);
}

// Sorting has put the record that stands first among those of its output.
static bool is_superseded(const struct bs_unit *unit, const struct bs_image *image, void *seen) {
    return !bs_map_add(
        seen,
        bs_combine_keys(unit != nullptr, bs_pointer_key(unit ? unit->object.path : image->path)));
}

static int compare_steps(const void *first, const void *second) {
    const struct bs_unrecorded_step *left = first;
    const struct bs_unrecorded_step *right = second;
    int order = bs_compare_strings(left->path, right->path);
    order = order ? order : bs_order(right->start_us, left->start_us);
    return order ? order : bs_compare_strings(left->reason, right->reason);
}

// Of the steps with one output, or with no output and one reason, the latest stays.
static void drop_superseded_steps(struct bs_report *report) {
    bs_sort(report->unrecorded_steps, compare_steps);
    struct bs_hash_map seen = {};
    size_t kept_count = 0;
    bs_each (step, report->unrecorded_steps)
        if (bs_map_add(&seen, bs_pointer_key(step->path ? step->path : step->reason)))
            report->unrecorded_steps[kept_count++] = *step;
    arrsetlen(report->unrecorded_steps, kept_count);
    bs_map_free(&seen);
}

static void merge_process(struct bs_process *all, const struct bs_process *part) {
    if (part->start_us < 0)
        return;
    if (all->start_us < 0) {
        *all = *part;
        return;
    }
    const int64_t end = MAX(all->start_us + all->wall_us, part->start_us + part->wall_us);
    all->start_us = MIN(all->start_us, part->start_us);
    all->wall_us = end - all->start_us;
    all->peak_rss_bytes = MAX(all->peak_rss_bytes, part->peak_rss_bytes);
    if (all->instructions != part->instructions)
        all->instructions = BS_UNAVAILABLE;
    // A sum would count a shard twice if it were merged twice; the units have the CPU time.
    if (all->cpu_us != part->cpu_us)
        all->cpu_us = BS_UNAVAILABLE;
}

static void merge_facts(struct bs_report *all, const struct bs_report *part) {
    if (bs_compare_strings(part->run, all->run) > 0)
        all->run = part->run;
    all->exit_status = MAX(all->exit_status, part->exit_status);
    all->is_unfinished |= part->is_unfinished;
    all->replaced_steps = MAX(all->replaced_steps, part->replaced_steps);
    all->redacted |= part->redacted;
    all->machine = (struct bs_machine){
        .cores = MAX(all->machine.cores, part->machine.cores),
        .parallelism = MAX(all->machine.parallelism, part->machine.parallelism),
        .memory_bytes = MAX(all->machine.memory_bytes, part->machine.memory_bytes),
        .memory_limit_bytes =
            MAX(all->machine.memory_limit_bytes, part->machine.memory_limit_bytes),
    };
    merge_process(&all->process, &part->process);
}

// The steps of two commands make no one schedule, so they stay only if all parts are of one.
static struct bs_report *select_steps(struct bs_report *parts) {
    struct bs_report *selected = nullptr;
    bs_each (part, parts)
        selected = part->steps ? part : selected;
    bs_each (part, selected ? parts : nullptr)
        if (part->process.start_us >= 0 &&
            (part->run != selected->run ||
             memcmp(&part->process, &selected->process, sizeof part->process) != 0))
            return nullptr;
    return selected;
}

void bs_clear_step_indexes(struct bs_report *report) {
    bs_each (unit, report->units)
        unit->step_index = BS_UNAVAILABLE;
    bs_each (unit, report->basic_units)
        unit->step_index = BS_UNAVAILABLE;
    bs_each (image, report->images)
        image->step_index = BS_UNAVAILABLE;
}

void bs_mark_reused(struct bs_report *report, bs_string_id run) {
    bs_each (unit, report->units)
        unit->is_reused |= !run || unit->run != run;
    bs_each (unit, report->basic_units)
        unit->is_reused = true;
    BS_AUTO_ARRAY struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images)
        (*image)->is_reused |= !run || (*image)->run != run;
    bs_clear_step_indexes(report);
}

static void move_steps(struct bs_report *all, struct bs_report *part) {
    all->job_limit = part->job_limit;
    all->steps = part->steps;
    all->dependencies = part->dependencies;
    part->steps = nullptr;
    part->dependencies = nullptr;
}

static bs_string_id choose_text(bs_string_id first, bs_string_id second) {
    return bs_compare_strings(first, second) > 0 ? first : second;
}

// Parts of different commits make a dirty report of no commit, which no further part changes.
static struct bs_revision merge_revisions(const struct bs_report *parts) {
    struct bs_revision all = {.commit_time = BS_UNAVAILABLE};
    bs_each (part, parts) {
        const struct bs_revision *next = &part->revision;
        if (next->commit ? all.commit && all.commit != next->commit : next->is_dirty)
            return (struct bs_revision){.commit_time = BS_UNAVAILABLE, .is_dirty = true};
        if (next->commit)
            all = (struct bs_revision){.commit = next->commit,
                                       .branch = choose_text(all.branch, next->branch),
                                       .commit_time = MAX(all.commit_time, next->commit_time),
                                       .is_dirty = all.is_dirty || next->is_dirty,
                                       .prefix = choose_text(all.prefix, next->prefix),
                                       .checkout = choose_text(all.checkout, next->checkout)};
    }
    return all;
}

static bs_string_id find_common_root(const struct bs_report *parts) {
    bs_string_id root = nullptr;
    bs_each (part, parts)
        if (part->root)
            root = root ? bs_path_get_common(root, part->root) : part->root;
    return root;
}

struct bs_report bs_merge_reports(struct bs_report *parts, bs_string_id root) {
    struct bs_report all = bs_create_report();
    all.root = root ? root : find_common_root(parts);
    all.revision = merge_revisions(parts);
    const struct bs_report *const steps_part = select_steps(parts);
    const bs_string_id steps_run = steps_part ? steps_part->run : nullptr;

    bs_each (part, parts) {
        if (part->root)
            bs_report_rebase(part, all.root);
        merge_facts(&all, part);
        if (!steps_run || part->run != steps_run)
            bs_clear_step_indexes(part);
        if (part == steps_part)
            move_steps(&all, part);
        // Two reports may be of different checkouts.
        if (arrlen(parts) == 1) {
            all.commit_count = part->commit_count;
            all.file_changes = part->file_changes;
            part->file_changes = nullptr;
        }
        bs_each (unit, part->basic_units)
            arrput(all.basic_units, *unit);
        arrfree(part->basic_units);
        bs_each (unit, part->units)
            arrput(all.units, *unit);
        bs_each (image, part->images)
            arrput(all.images, *image);
        bs_each (step, part->unrecorded_steps)
            arrput(all.unrecorded_steps, *step);
        bs_each (image, part->other_images)
            arrput(all.other_images, *image);
        arrfree(part->other_images);
        arrfree(part->unrecorded_steps);
        arrfree(part->units);
        arrfree(part->images);
        bs_free_report(part);
    }
    arrfree(parts);

    bs_resolve_references(&all);
    struct bs_hash_map seen = {};
    bs_report_drop(&all, is_superseded, &seen);
    if (all.basic_units)
        bs_drop_basic_units(&all, is_superseded, &seen);
    bs_map_free(&seen);
    drop_superseded_steps(&all);
    return all;
}
