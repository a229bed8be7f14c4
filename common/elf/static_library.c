#include "elf/static_library.h"

#include "elf/archive.h"
#include "elf/content.h"
#include "elf/object.h"
#include "elf/origin.h"
#include "util/array.h"

static void add_member(struct bs_image *image, bs_string_id name, struct bs_elf object) {
    const struct bs_object_facts facts = bs_read_object_facts(object);
    bs_add_member_content(&image->content, facts.digest);
    if (!facts.has_machine_code)
        image->size_source = BS_SIZES_UNKNOWN;
    bs_each (section, image->sections) {
        const int64_t bytes = facts.area_bytes[section->area];
        section->bytes += section->area == BS_AREA_BSS ? 0 : bytes;
        section->memory_bytes += section->area == BS_AREA_DEBUG ? 0 : bytes;
        if (bytes && section->area != BS_AREA_DEBUG)
            arrput(image->symbols,
                   ((struct bs_symbol){.name = bs_format("[%s]", name),
                                       .bytes = bytes,
                                       .section = {(int32_t)(section - image->sections)},
                                       .input = {(int32_t)arrlen(image->inputs)}}));
    }
    arrput(image->inputs, ((struct bs_input){.path = image->path,
                                             .member = name,
                                             .digest = facts.digest,
                                             .origin = bs_get_object_origin(object),
                                             .is_fresh = true,
                                             .is_intermediate = facts.intermediate}));
}

bool bs_measure_static_library(struct bs_image *image, bs_string_id file, struct bs_error *error) {
    static const struct bs_section sections[] = {{".text", .area = BS_AREA_CODE},
                                                 {".data", .area = BS_AREA_DATA},
                                                 {".bss", .area = BS_AREA_BSS},
                                                 {".debug_info", .area = BS_AREA_DEBUG}};
    struct bs_archive archive;
    if (!bs_open_archive(file, &archive, error))
        return false;
    if (!archive.is_thin) {
        size_t length = 0;
        elf_rawfile(archive.file.handle, &length);
        arrfree(image->sections);
        arrfree(image->symbols);
        arrfree(image->inputs);
        image->kind = BS_STATIC_LIBRARY;
        image->input_matching = BS_MATCHED_BY_LINKER;
        image->size_source = BS_SIZES_FROM_SECTIONS;
        image->total_bytes = (int64_t)length;
        image->header_bytes = 0;
        image->content = (struct bs_content){};
        image->file_stamp = bs_get_file_stamp(file);
        bs_each_fixed (section, sections)
            arrput(image->sections,
                   ((struct bs_section){bs_intern(section->name), .area = section->area}));
        bs_each (member, archive.members) {
            struct bs_elf object = bs_open_archive_member(&archive, member - archive.members);
            if (bs_is_object(object))
                add_member(image, member->name, object);
            bs_close_elf(object);
        }
    }
    bs_close_archive(&archive);
    return !archive.is_thin && !bs_has_error(error);
}
