// Tries compiling several sources as one.
#include "commands/optimize/results.h"

#include "commands/optimize/source_text.h"
#include "commands/optimize/trial.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"

#include <ctype.h>

// CMake's own default.
enum { MAX_BATCH_SIZE = 8 };

bs_string_id bs_format_unity_source(const struct bs_unity_batch *batch) {
    bs_string_id text = "";
    bs_each (unit, batch->units)
        text = bs_format("%s#include \"%s\"\n", text, (*unit)->command->source);
    return text;
}

static bs_string_id read_identifier(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return bs_intern_bytes(at, length);
}

// A macro that a source leaves defined reaches the sources after it without any error, so those are
// looked for in the text. `macros` has the names that the batch's earlier sources left.
static const char *find_macro_conflict(const struct bs_project_unit *unit,
                                       struct bs_hash_map *macros) {
    struct bs_source_text text = bs_read_source_text(unit->command->source);
    const char *conflict =
        text.bytes && !strpbrk(unit->command->source, "\"\n") ? nullptr : "it cannot be included";
    for (const char *at = text.bytes; !conflict && bs_map_count(macros) && *at;) {
        const bs_string_id word = read_identifier(at);
        conflict = bs_map_find(macros, bs_pointer_key(word)) > 0
                       ? "it uses a name that another source defines as a macro"
                       : nullptr;
        at += *word ? strlen(word) : 1;
    }
    bool has_macro = false;
    for (int32_t line = 1; !conflict && line < arrlen(text.starts); line++) {
        has_macro |=
            bs_match_directive(&text, line, "define") || bs_match_directive(&text, line, "undef");
        conflict = has_macro && bs_match_directive(&text, line, "include")
                       ? "it defines a macro before an #include"
                       : nullptr;
    }
    for (int32_t line = 1; !conflict && line < arrlen(text.starts); line++) {
        const char *defined = bs_match_directive(&text, line, "define");
        const char *name = defined ? defined : bs_match_directive(&text, line, "undef");
        if (name)
            bs_map_set(macros, bs_pointer_key(read_identifier(name)), defined != nullptr);
    }
    bs_free_source_text(&text);
    return conflict;
}

// The batches of a group are about equally large.
static void add_batches(struct bs_unity_result *result, struct bs_project_unit *const *units) {
    const ptrdiff_t batch_count = (arrlen(units) + MAX_BATCH_SIZE - 1) / MAX_BATCH_SIZE;
    for (ptrdiff_t index = 0; index < batch_count; index++) {
        struct bs_unity_batch batch = {};
        struct bs_hash_map macros = {};
        for (ptrdiff_t i = index * arrlen(units) / batch_count;
             i < (index + 1) * arrlen(units) / batch_count; i++) {
            const char *conflict = find_macro_conflict(units[i], &macros);
            if (conflict)
                arrput(result->exclusions, ((struct bs_exclusion){units[i], conflict}));
            else
                arrput(batch.units, units[i]);
        }
        bs_map_free(&macros);
        arrput(result->batches, batch);
    }
}

static bs_string_id get_target(const struct bs_project *, const struct bs_project_unit *unit) {
    return unit->target;
}

// CMake keeps a source's batch for its directory, so it cannot differ between two targets.
static bool shares_source(struct bs_project_unit *const *units, struct bs_hash_map *sources) {
    bs_each (unit, units)
        if (bs_map_find(sources, bs_pointer_key((*unit)->command->source)) >= 0)
            return true;
    bs_each (unit, units)
        bs_map_add(sources, bs_pointer_key((*unit)->command->source));
    return false;
}

static struct bs_task create_task(struct bs_project *project, struct bs_unity_batch *batch) {
    const struct bs_project_unit *first = *batch->units;
    const bs_string_id source = bs_create_scratch_path(project, first->is_cxx ? ".cpp" : ".c");
    bs_write_text_file(source, bs_format_unity_source(batch), &(struct bs_error){});
    batch->object = bs_create_scratch_path(project, ".o");
    struct bs_task task = bs_create_compile_task(
        project, first, (bs_string_id[]){"-Wfatal-errors", "-c", source, nullptr}, batch->object);
    task.expected_us = 0;
    bs_each (unit, batch->units)
        task.expected_us += bs_estimate_unit_us(*unit) / 2;
    return task;
}

// The first error is in the later of two sources that conflict, or in a header that it includes.
static ptrdiff_t find_conflicting_unit(const struct bs_unity_batch *batch,
                                       const struct bs_task *task) {
    const bs_string_id log = bs_read_task_log(task);
    const char *error = strstr(log, "error");
    const char *latest = nullptr;
    ptrdiff_t index = arrlen(batch->units) - 1;
    bs_each (unit, error ? batch->units : nullptr) {
        for (const char *at = log; (at = strstr(at, (*unit)->command->source)) && at < error;
             at++) {
            index = !latest || at > latest ? unit - batch->units : index;
            latest = !latest || at > latest ? at : latest;
        }
    }
    return index;
}

static void keep_batch(struct bs_unity_result *result, struct bs_unity_batch batch,
                       const struct bs_task *task) {
    batch.saving_us = -task->cpu_us;
    bs_each (unit, batch.units)
        batch.saving_us += (*unit)->plain.cpu_us;
    if (batch.saving_us > 0)
        arrput(result->batches, batch);
    else
        arrfree(batch.units);
}

static void drop_unbuilt_units(struct bs_unity_result *result, struct bs_unity_batch *batch) {
    for (ptrdiff_t i = arrlen(batch->units) - 1; i >= 0; i--) {
        result->is_cut_short |= !batch->units[i]->plain.has_run;
        if (!batch->units[i]->plain.has_succeeded)
            arrdel(batch->units, i);
    }
}

// Takes over `batches`, and returns those that are to be tried again without a unit.
static struct bs_unity_batch *try_batches(struct bs_project *project,
                                          struct bs_unity_result *result,
                                          struct bs_unity_batch *batches) {
    BS_AUTO_ARRAY struct bs_unity_batch *tried = nullptr;
    struct bs_task *tasks = nullptr;
    bs_each (batch, batches) {
        drop_unbuilt_units(result, batch);
        if (arrlen(batch->units) < 2) {
            arrfree(batch->units);
            continue;
        }
        arrput(tasks, create_task(project, batch));
        arrput(tried, *batch);
    }
    arrfree(batches);
    bs_run_tasks(&project->runner, tasks, "trying unity batches");
    bs_each (batch, tried) {
        const struct bs_task *task = &tasks[batch - tried];
        result->is_cut_short |= !task->has_run;
        if (task->has_succeeded) {
            keep_batch(result, *batch, task);
        } else if (task->has_run) {
            const ptrdiff_t index = find_conflicting_unit(batch, task);
            arrput(result->exclusions,
                   ((struct bs_exclusion){batch->units[index],
                                          "it conflicts with another source of its batch"}));
            arrdel(batch->units, index);
            arrput(batches, *batch);
        } else {
            arrfree(batch->units);
        }
    }
    bs_free_tasks(&tasks);
    return batches;
}

struct bs_unity_result bs_try_unity_batches(struct bs_project *project) {
    struct bs_unity_result result = {};
    struct bs_project_unit ***groups = bs_group_project_units(project, get_target);
    struct bs_hash_map sources = {};
    bs_each (units, groups)
        if (arrlen(*units) > 1 && !shares_source(*units, &sources))
            add_batches(&result, *units);
    bs_map_free(&sources);
    bs_free_unit_groups(groups);
    struct bs_unity_batch *batches = result.batches;
    result.batches = nullptr;
    BS_AUTO_ARRAY struct bs_project_unit **units = nullptr;
    bs_each (batch, batches)
        bs_each (unit, batch->units)
            arrput(units, *unit);
    bs_compile_plainly(project, units);
    while (batches)
        batches = try_batches(project, &result, batches);
    return result;
}

void bs_free_unity_result(struct bs_unity_result *result) {
    bs_each (batch, result->batches)
        arrfree(batch->units);
    arrfree(result->batches);
    arrfree(result->exclusions);
}
