#include "input/cached.h"

#include "elf/archive.h"
#include "elf/embedded.h"
#include "elf/object.h"
#include "input/remote_records.h"
#include "model/merge.h"
#include "storage/report_json.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/hash_map.h"

#include <string.h>

struct search {
    struct bs_report *report;
    struct bs_hash_map requested;         // digests of the objects without a record
    struct bs_hash_map requested_members; // those of them that are in archives, by get_member_key
    struct bs_hash_map searched;
    struct bs_hash_map input_paths; // of the objects that links and libraries took
    bs_string_id path;
    struct bs_error error; // in that file
    bool takes_any_digest;
    struct bs_hash_map member_indexes; // into member_paths, by get_member_key
    bs_string_id *member_paths;        // an array
    // Arrays: the units whose object's path is known, and those of other members of archives.
    struct bs_unit *found;
    struct bs_unit *found_members;
};

static uint64_t get_member_key(bs_string_id archive, bs_string_id member) {
    return bs_combine_keys(bs_pointer_key(archive), bs_pointer_key(member));
}

// Null for a member that `ar` was not seen to add.
static bs_string_id get_object_path(const struct search *search, bs_string_id member) {
    if (!member)
        return search->path;
    const ptrdiff_t index =
        bs_map_find(&search->member_indexes, get_member_key(search->path, member));
    return index < 0 ? nullptr : search->member_paths[index];
}

static void search_object(struct search *search, struct bs_elf object, bs_string_id member) {
    size_t length = 0;
    const char *text = bs_read_embedded_records(object, &length);
    if (!text || bs_has_error(&search->error))
        return;
    const struct bs_object_facts facts = bs_read_object_facts(object);
    const size_t first_length = strnlen(text, length);
    // An object that `ld -r` joined from several is no one unit's.
    const bool joined = first_length + 1 < length && text[first_length + 1];
    struct bs_report record;
    if (joined ||
        (!search->takes_any_digest &&
         bs_map_find(&search->requested, (uint64_t)facts.digest) < 0) ||
        !bs_parse_report(text, first_length, &record, &search->error))
        return;
    bs_resolve_remote_record(&record, search->report, search->path);
    bs_each (unit, record.units) {
        const bs_string_id path = get_object_path(search, member);
        unit->object.path =
            path ? path
                 : bs_get_input_name(&(struct bs_input){.path = search->path, .member = member});
        bs_set_object_facts(&unit->object, &facts);
        unit->is_reused = true;
        arrput(*(path ? &search->found : &search->found_members), *unit);
    }
    arrfree(record.units);
    bs_free_report(&record);
}

static void search_file(struct search *search) {
    const bs_string_id path = bs_report_locate(search->report, search->path);
    struct bs_archive archive;
    if (!bs_open_archive(path, &archive, &search->error)) {
        struct bs_elf object = bs_elf_open(path, &search->error);
        search_object(search, object, nullptr);
        bs_close_elf(object);
        return;
    }
    bs_each (member, archive.members) {
        if (!search->takes_any_digest &&
            bs_map_find(&search->requested_members, get_member_key(search->path, member->name)) < 0)
            continue;
        struct bs_elf object = bs_open_archive_member(&archive, member - archive.members);
        search_object(search, object, member->name);
        bs_close_elf(object);
    }
    bs_close_archive(&archive);
}

static void search_once(struct search *search, bs_string_id path) {
    search->path = path;
    if (!bs_map_add(&search->searched, bs_pointer_key(path)) ||
        !bs_is_file(bs_report_locate(search->report, path)))
        return;
    search->error = (struct bs_error){};
    search_file(search);
    if (bs_has_error(&search->error))
        bs_print_diagnostic("warning", "cannot read the record inside %s: %s", path,
                            search->error.message);
}

// An input may have been matched with the unit of an equal object that is itself an input.
static bool has_unit_of_twin(const struct search *search, const struct bs_input *input,
                             const struct bs_unit *unit) {
    const bs_string_id path = bs_get_input_object_path(input);
    return path && path != unit->object.path &&
           bs_map_find(&search->input_paths, bs_pointer_key(unit->object.path)) >= 0;
}

static bool lacks_record(const struct search *search, const struct bs_input *input) {
    const struct bs_unit *unit = bs_get_input_unit(search->report, input);
    return (!unit || unit->is_unconfirmed || has_unit_of_twin(search, input, unit)) &&
           !input->partial_link.ordinal && input->origin == BS_COMPILED && input->digest >= 0;
}

static bool is_superseded(const struct bs_unit *unit, [[maybe_unused]] const struct bs_image *image,
                          void *found_keys) {
    return unit && unit->is_unconfirmed &&
           (bs_map_find(found_keys, bs_combine_keys((uint64_t)unit->object.digest, 0)) >= 0 ||
            bs_map_find(found_keys, bs_pointer_key(unit->object.path)) >= 0);
}

// An object may be both in a library and in a link. Where its path is not known, equal content from
// one source is taken to be one object.
static void add_found_units(struct search *search) {
    if (!search->found && !search->found_members)
        return;
    struct bs_hash_map keys = {};
    bs_each (unit, search->report->units) {
        if (!unit->is_unconfirmed) {
            bs_map_add(&keys, bs_pointer_key(unit->object.path));
            bs_map_add(&keys, bs_combine_keys((uint64_t)unit->object.digest,
                                              bs_pointer_key(unit->source)));
        }
    }
    struct bs_unit *const lists[] = {search->found, search->found_members};
    bs_each_fixed (list, lists) {
        bs_each (unit, *list) {
            const uint64_t digest = (uint64_t)unit->object.digest;
            const bool is_new_content =
                bs_map_add(&keys, bs_combine_keys(digest, bs_pointer_key(unit->source)));
            if (list == lists ? !bs_map_add(&keys, bs_pointer_key(unit->object.path))
                              : !is_new_content) {
                bs_free_unit(unit);
                continue;
            }
            bs_map_add(&keys, bs_combine_keys(digest, 0));
            arrput(search->report->units, *unit);
        }
    }
    bs_report_drop(search->report, is_superseded, &keys);
    bs_resolve_references(search->report);
    bs_map_free(&keys);
    arrfree(search->found);
    arrfree(search->found_members);
}

void bs_add_embedded_units(struct bs_report *report) {
    if (!report->root)
        return;
    struct search search = {.report = report};
    struct bs_image **images = bs_list_all_images(report);
    bs_each (image, images)
        bs_each (input, (*image)->inputs)
            bs_map_add(&search.input_paths, bs_pointer_key(bs_get_input_object_path(input)));
    bs_each (image, images) {
        bs_each (input, (*image)->inputs) {
            if (lacks_record(&search, input)) {
                bs_map_add(&search.requested, (uint64_t)input->digest);
                bs_map_add(&search.requested_members, get_member_key(input->path, input->member));
            }
            if (input->object_path) {
                bs_map_set(&search.member_indexes, get_member_key(input->path, input->member),
                           arrlen(search.member_paths));
                arrput(search.member_paths, input->object_path);
            }
        }
    }
    // A cache wrote these objects again, and no link or library need have taken them.
    search.takes_any_digest = true;
    bs_each (unit, report->units)
        if (unit->is_unconfirmed)
            search_once(&search, unit->object.path);
    search.takes_any_digest = false;
    bs_each (image, images)
        bs_each (input, (*image)->inputs)
            if (lacks_record(&search, input))
                search_once(&search, input->path);
    arrfree(images);
    add_found_units(&search);
    bs_map_free(&search.input_paths);
    bs_map_free(&search.member_indexes);
    arrfree(search.member_paths);
    bs_map_free(&search.requested);
    bs_map_free(&search.requested_members);
    bs_map_free(&search.searched);
}
