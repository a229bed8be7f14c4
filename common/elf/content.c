#include "elf/content.h"

#include "elf/archive.h"
#include "elf/areas.h"
#include "elf/object.h"
#include "util/array.h"
#include "util/hash_map.h"

#include <sys/stat.h>
#include <xxhash.h>

// Sums, since objcopy may reorder sections.
struct bs_content bs_read_elf_content(struct bs_elf file) {
    size_t length = 0;
    const char *bytes = elf_rawfile(file.handle, &length);
    uint64_t code = 0;
    uint64_t data = 0;
    struct bs_elf_section section = {};
    while (bs_elf_next_section(file, &section)) {
        const GElf_Shdr *header = &section.header;
        const enum bs_area area = bs_get_area(&section);
        if (area == BS_AREA_BSS && header->sh_size)
            data += bs_combine_keys(area, header->sh_size);
        else if ((area == BS_AREA_CODE || area == BS_AREA_DATA) && header->sh_size &&
                 header->sh_offset <= length && header->sh_size <= length - header->sh_offset)
            *(area == BS_AREA_CODE ? &code : &data) +=
                XXH3_64bits(bytes + header->sh_offset, header->sh_size);
    }
    if (!code && !data)
        code = XXH3_64bits(bytes, length);
    return (struct bs_content){bs_hash_to_digest(code), bs_hash_to_digest(data)};
}

void bs_add_member_content(struct bs_content *content, int64_t member_digest) {
    const int64_t mask = (INT64_C(1) << BS_DIGEST_BITS) - 1;
    content->code_digest = (content->code_digest + member_digest) & mask;
    content->data_digest++;
}

struct bs_content bs_read_file_content(bs_string_id path, struct bs_error *error) {
    struct bs_content content = {BS_UNAVAILABLE, BS_UNAVAILABLE};
    struct bs_archive archive;
    if (bs_open_archive(path, &archive, error)) {
        content = (struct bs_content){};
        for (ptrdiff_t i = 0; i < arrlen(archive.members); i++) {
            struct bs_elf member = bs_open_archive_member(&archive, i);
            if (bs_is_object(member))
                bs_add_member_content(&content, bs_read_object_facts(member).digest);
            bs_close_elf(member);
        }
        bs_close_archive(&archive);
        return content;
    }
    struct bs_elf file = bs_elf_open(path, error);
    if (elf_kind(file.handle) == ELF_K_ELF)
        content = bs_read_elf_content(file);
    bs_close_elf(file);
    return content;
}

int64_t bs_get_file_stamp(bs_string_id path) {
    struct stat status;
    if (stat(bs_unescape_string(path), &status) != 0 || !S_ISREG(status.st_mode))
        return BS_UNAVAILABLE;
    const int64_t fields[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                              status.st_ctim.tv_nsec};
    return bs_hash_to_digest(XXH3_64bits(fields, sizeof fields));
}
