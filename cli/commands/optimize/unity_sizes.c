// A batch is one member of an archive, so a link that needs one of its sources takes them all. To
// measure that, each image is linked again both ways. compile_commands.json has no link commands,
// so both links take the image's recorded inputs, and leave the symbols of shared libraries
// undefined.
#include "commands/optimize/results.h"

#include "elf/image.h"
#include "util/array.h"
#include "util/file.h"
#include "util/hash_map.h"

struct linker {
    struct bs_project *project;
    const struct bs_unity_batch *batches;
    struct bs_hash_map unit_indexes;  // by record
    struct bs_hash_map batch_indexes; // by record
    struct bs_hash_map archive_indexes;
    bs_string_id *archives; // in pairs: the plain one, and that with the batches
};

static const struct bs_project_unit *find_unit(const struct linker *linker,
                                               const struct bs_input *input) {
    const ptrdiff_t index = bs_map_find(
        &linker->unit_indexes, bs_pointer_key(bs_get_input_unit(linker->project->report, input)));
    return index < 0 ? nullptr : &linker->project->units[index];
}

// Null if its file is not known.
static bs_string_id get_object(const struct linker *linker, const struct bs_input *input,
                               bool is_unity) {
    const struct bs_project_unit *unit = find_unit(linker, input);
    const ptrdiff_t batch =
        unit && is_unity ? bs_map_find(&linker->batch_indexes, bs_pointer_key(unit->record)) : -1;
    if (batch >= 0)
        return linker->batches[batch].object;
    if (unit && unit->plain.has_succeeded)
        return unit->plain.object;
    const bs_string_id path = bs_get_input_object_path(input);
    return path ? bs_locate_in_project(linker->project, path) : nullptr;
}

static void add_once(bs_string_id **arguments, struct bs_hash_map *seen, bs_string_id path) {
    if (path && bs_map_add(seen, bs_pointer_key(path)))
        arrput(*arguments, path);
}

static struct bs_task create_task(struct bs_project *project, double expected_us) {
    return (struct bs_task){.directory = project->scratch,
                            .log = bs_create_scratch_path(project, ".log"),
                            .expected_us = expected_us};
}

static void make_archives(struct linker *linker) {
    struct bs_project *project = linker->project;
    struct bs_task *tasks = nullptr;
    bs_each (library, project->report->other_images) {
        if (library->kind != BS_STATIC_LIBRARY)
            continue;
        bs_map_set(&linker->archive_indexes, bs_pointer_key(library->path),
                   arrlen(linker->archives));
        for (int is_unity = 0; is_unity < 2; is_unity++) {
            struct bs_task task = create_task(project, 0);
            struct bs_hash_map seen = {};
            arrput(linker->archives, bs_create_scratch_path(project, ".a"));
            const bs_string_id command[] = {bs_intern("ar"), bs_intern("qcsT"),
                                            arrlast(linker->archives)};
            bs_each_fixed (argument, command)
                arrput(task.arguments, *argument);
            bs_each (input, library->inputs)
                add_once(&task.arguments, &seen, get_object(linker, input, is_unity));
            bs_map_free(&seen);
            arrput(tasks, task);
        }
    }
    bs_run_tasks(&project->runner, tasks, "archiving");
    bs_free_tasks(&tasks);
}

// The first of the image's units that is in a batch, or null.
static const struct bs_project_unit *find_batched_unit(const struct linker *linker,
                                                       const struct bs_image *image) {
    bs_each (input, image->inputs) {
        const struct bs_project_unit *unit = find_unit(linker, input);
        if (unit && bs_map_find(&linker->batch_indexes, bs_pointer_key(unit->record)) >= 0)
            return unit;
    }
    return nullptr;
}

static struct bs_task create_link(struct linker *linker, const struct bs_image *image,
                                  const struct bs_project_unit *unit, bool is_unity) {
    struct bs_task task =
        create_task(linker->project, image->process.cpu_us < 0 ? 0 : (double)image->process.cpu_us);
    task.directory = unit->command->directory;
    bs_each (option, unit->command->options) {
        arrput(task.arguments, *option);
        // The option is there for the linker's sake.
        if (strcmp(*option, "-ffunction-sections") == 0)
            arrput(task.arguments, bs_intern("-Wl,--gc-sections"));
    }
    static const char *const options[] = {"-w", "-Wl,-S,--unresolved-symbols=ignore-all",
                                          "-Wl,--start-group"};
    bs_each_fixed (option, options)
        arrput(task.arguments, bs_intern(*option));
    struct bs_hash_map seen = {};
    bs_each (input, image->inputs) {
        const ptrdiff_t archive =
            bs_map_find(&linker->archive_indexes, bs_pointer_key(input->path));
        if (input->origin != BS_TOOLCHAIN)
            add_once(&task.arguments, &seen,
                     !input->member ? get_object(linker, input, is_unity)
                     : archive >= 0 ? linker->archives[archive + is_unity]
                                    : bs_locate_in_project(linker->project, input->path));
    }
    bs_map_free(&seen);
    arrput(task.arguments, bs_intern("-Wl,--end-group"));
    if (image->kind == BS_SHARED_LIBRARY)
        arrput(task.arguments, bs_intern("-shared"));
    arrput(task.arguments, bs_intern("-o"));
    arrput(task.arguments, bs_create_scratch_path(linker->project, ".out"));
    return task;
}

static int64_t measure_link(const struct bs_task *task) {
    struct bs_image image = bs_create_image();
    const bool is_measured =
        task->has_succeeded && bs_measure_image(&image, arrlast(task->arguments),
                                                &(struct bs_owners){}, &(struct bs_error){});
    const int64_t bytes = is_measured ? bs_get_image_area_bytes(&image, BS_AREA_CODE) +
                                            bs_get_image_area_bytes(&image, BS_AREA_DATA)
                                      : BS_UNAVAILABLE;
    bs_free_image(&image);
    return bytes;
}

struct bs_relinked_image *bs_relink_images(struct bs_project *project,
                                           const struct bs_unity_batch *batches) {
    if (!batches)
        return nullptr;
    struct linker linker = {project, batches};
    bs_each (unit, project->units)
        if (unit->record)
            bs_map_set(&linker.unit_indexes, bs_pointer_key(unit->record), unit - project->units);
    bs_each (batch, batches)
        bs_each (unit, batch->units)
            bs_map_set(&linker.batch_indexes, bs_pointer_key((*unit)->record), batch - batches);
    make_archives(&linker);
    struct bs_task *tasks = nullptr;
    BS_AUTO_ARRAY bs_string_id *names = nullptr;
    bs_each (image, project->report->images) {
        const struct bs_project_unit *unit =
            image->kind <= BS_SHARED_LIBRARY ? find_batched_unit(&linker, image) : nullptr;
        for (int is_unity = 0; unit && is_unity < 2; is_unity++) {
            arrput(tasks, create_link(&linker, image, unit, is_unity));
            arrput(names, image->name);
        }
    }
    bs_run_tasks(&project->runner, tasks, "linking");
    struct bs_relinked_image *images = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(tasks); i += 2)
        if (tasks[i].has_succeeded && tasks[i + 1].has_run)
            arrput(images, ((struct bs_relinked_image){names[i], measure_link(&tasks[i]),
                                                       measure_link(&tasks[i + 1])}));
    bs_free_tasks(&tasks);
    arrfree(linker.archives);
    bs_map_free(&linker.unit_indexes);
    bs_map_free(&linker.batch_indexes);
    bs_map_free(&linker.archive_indexes);
    return images;
}
