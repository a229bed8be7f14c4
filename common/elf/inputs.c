#include "elf/inputs.h"

#include "elf/archive.h"
#include "elf/object.h"
#include "elf/origin.h"
#include "util/array.h"
#include "util/file.h"
#include "util/parallel.h"
#include "util/path.h"

#include <string.h>

struct input_reader {
    struct bs_image *image;
    struct bs_owners *owners;
    struct bs_error *error;
    struct bs_build_context build;
    bs_string_id last_path; // an archive's members mostly follow each other
    bool is_toolchain_path;
    struct bs_hash_map archive_indexes; // by path
    struct named_archive *archives;
    struct bs_hash_map seen;              // objects and members
    struct pending_input *pending_inputs; // an array
};

// Threads read these, and they are then added in link order.
struct pending_input {
    struct bs_input input;
    ptrdiff_t archive_index; // or -1
    bool is_present;
    bs_string_id failure; // or null
    struct bs_owned_symbol *definitions;
};

struct named_archive {
    struct bs_archive archive;
    struct bs_hash_map first_unassigned; // by name: a member's index plus 1, or 0 once none is left
    ptrdiff_t *next_namesakes;           // for each member, likewise
};

static struct named_archive *get_archive(struct input_reader *reader, bs_string_id path) {
    const ptrdiff_t index = bs_map_get_or_insert(&reader->archive_indexes, bs_pointer_key(path),
                                                 arrlen(reader->archives));
    if (index < arrlen(reader->archives))
        return &reader->archives[index];
    struct named_archive named = {};
    (void)bs_open_archive(path, &named.archive, reader->error);
    const struct bs_archive_member *members = named.archive.members;
    named.next_namesakes = bs_allocate(arrlenu(members), sizeof *named.next_namesakes);
    for (ptrdiff_t i = arrlen(members) - 1; i >= 0; i--) {
        named.next_namesakes[i] =
            bs_map_get_or_insert(&named.first_unassigned, bs_pointer_key(members[i].name), 0);
        bs_map_set(&named.first_unassigned, bs_pointer_key(members[i].name), i + 1);
    }
    arrput(reader->archives, named);
    return &arrlast(reader->archives);
}

// Each mention of a name gets the next member of that name. That is right only if every such member
// is mentioned, so this returns false if one is left over.
static bool assign_member_indexes(struct input_reader *reader, struct bs_loaded_file *files) {
    bs_each (file, files) {
        if (!file->member || file->member_index >= 0)
            continue;
        struct named_archive *named = get_archive(reader, file->path);
        const ptrdiff_t next = bs_map_find(&named->first_unassigned, bs_pointer_key(file->member));
        if (next > 0) {
            file->member_index = next - 1;
            bs_map_set(&named->first_unassigned, bs_pointer_key(file->member),
                       named->next_namesakes[next - 1]);
        }
    }
    bs_each (file, files)
        if (file->member && bs_map_find(&get_archive(reader, file->path)->first_unassigned,
                                        bs_pointer_key(file->member)) > 0)
            return false;
    return true;
}

static void list_input(struct input_reader *reader, struct bs_input input,
                       ptrdiff_t archive_index) {
    if (input.path != reader->last_path) {
        reader->last_path = input.path;
        reader->is_toolchain_path = bs_is_toolchain_file(input.path, reader->build.root);
    }
    input.digest = BS_UNAVAILABLE;
    input.origin = reader->is_toolchain_path ? BS_TOOLCHAIN : BS_COMPILED;
    arrput(reader->pending_inputs, ((struct pending_input){input, archive_index}));
}

static void list_object(struct input_reader *reader, bs_string_id path) {
    if (bs_map_add(&reader->seen, bs_pointer_key(path)))
        list_input(reader, (struct bs_input){.path = path}, -1);
}

static void list_member(struct input_reader *reader, const struct bs_loaded_file *file) {
    const struct named_archive *named = get_archive(reader, file->path);
    const struct bs_archive *archive = &named->archive;
    const bool is_found = file->member_index >= 0;
    if (archive->is_thin) {
        // Linkers print a thin member's path as it is stored, or as they opened it.
        list_object(reader, is_found ? bs_get_thin_member_path(archive, file->member_index)
                                     : bs_path_resolve(file->member));
        return;
    }
    // A member that the linker loaded twice has no index the second time.
    if (is_found ? !bs_map_add(&reader->seen, bs_pointer_key(&archive->members[file->member_index]))
                 : bs_map_find(&named->first_unassigned, bs_pointer_key(file->member)) >= 0)
        return;
    list_input(reader,
               (struct bs_input){.path = file->path,
                                 .member = file->member,
                                 .member_index = (int32_t)file->member_index},
               named - reader->archives);
}

static struct bs_elf open_input(const struct input_reader *reader,
                                const struct pending_input *pending, struct bs_error *error) {
    const struct bs_input *input = &pending->input;
    if (input->member)
        return input->member_index < 0
                   ? (struct bs_elf){}
                   : bs_open_member_with_error(&reader->archives[pending->archive_index].archive,
                                               input->member_index, error);
    const struct bs_elf file = bs_elf_open(input->path, error);
    // LTO's temporary objects are gone by the end of the link.
    if (bs_has_error(error) && !bs_is_file(input->path))
        *error->message = '\0';
    return file;
}

static void describe_object(const struct input_reader *reader, struct pending_input *pending,
                            struct bs_elf object) {
    struct bs_input *input = &pending->input;
    if (input->origin != BS_TOOLCHAIN) {
        const struct bs_object_facts facts = bs_read_object_facts(object);
        input->digest = facts.digest;
        input->is_intermediate = facts.intermediate;
        input->origin = bs_get_object_origin(object);
    }
    input->is_fresh = !input->member && input->origin == BS_COMPILED &&
                      reader->build.start_us > 0 && object.modified_us >= reader->build.start_us;
    if (elf_kind(object.handle) == ELF_K_ELF)
        pending->definitions = bs_list_owned_symbols(object);
    if (input->is_intermediate && reader->owners->list_intermediate)
        reader->owners->list_intermediate(object, &pending->definitions);
}

static void read_input(void *context, ptrdiff_t index) {
    const struct input_reader *reader = context;
    struct pending_input *pending = &reader->pending_inputs[index];
    struct bs_error error = {};
    const struct bs_elf object = open_input(reader, pending, &error);
    const bool is_object = bs_is_object(object);
    // A member that cannot be read counts as having no record.
    pending->is_present = is_object || pending->input.member;
    if (is_object)
        describe_object(reader, pending, object);
    bs_close_elf(object);
    pending->failure = bs_has_error(&error) ? bs_intern(error.message) : nullptr;
}

static void add_inputs(const struct input_reader *reader) {
    size_t global_count = 0;
    bs_each (pending, reader->pending_inputs)
        bs_each (symbol, pending->definitions)
            global_count += symbol->is_strong;
    bs_map_reserve(&reader->owners->globals, global_count);
    bs_each (pending, reader->pending_inputs) {
        if (pending->failure)
            bs_set_error(reader->error, "%s", pending->failure);
        if (!pending->is_present)
            continue;
        bs_owners_add(reader->owners, pending->definitions, (int32_t)arrlen(reader->image->inputs));
        arrput(reader->image->inputs, pending->input);
    }
}

bool bs_read_inputs(struct bs_image *image, struct bs_loaded_file *files,
                    struct bs_build_context build, struct bs_owners *owners,
                    struct bs_error *error) {
    struct input_reader reader = {.image = image, .error = error, .owners = owners, .build = build};
    bool has_all_indexes = true;
    bs_each (file, files)
        has_all_indexes &= !file->member || file->member_index >= 0;
    const bool is_unambiguous = has_all_indexes || assign_member_indexes(&reader, files);
    bs_each (file, is_unambiguous ? files : nullptr) {
        if (file->member)
            list_member(&reader, file);
        else
            list_object(&reader, file->path);
    }
    bs_run_in_parallel(nullptr, arrlen(reader.pending_inputs), read_input, &reader);
    add_inputs(&reader);
    arrfree(reader.pending_inputs);
    bs_each (named, reader.archives) {
        bs_close_archive(&named->archive);
        free(named->next_namesakes);
        bs_map_free(&named->first_unassigned);
    }
    arrfree(reader.archives);
    bs_map_free(&reader.archive_indexes);
    bs_map_free(&reader.seen);
    return is_unambiguous && !bs_has_error(error);
}
