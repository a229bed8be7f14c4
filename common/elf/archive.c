#include "elf/archive.h"

#include "util/array.h"
#include "util/file.h"
#include "util/path.h"
#include "util/string_pool.h"

#include <ar.h>
#include <ctype.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

bool bs_has_archive_magic(const char *bytes, size_t length) {
    return length >= SARMAG &&
           (memcmp(bytes, ARMAG, SARMAG) == 0 || memcmp(bytes, THIN_MAGIC, SARMAG) == 0);
}

// The header's fields are padded with spaces, and have no terminator.
static size_t parse_decimal(const char *field, size_t width) {
    size_t value = 0;
    for (size_t i = 0; i < width && isdigit((unsigned char)field[i]); i++)
        value = (value * 10) + (size_t)(field[i] - '0');
    return value;
}

// GNU ar ends a name with "/", and BSD ar pads it with spaces or NULs.
static bs_string_id intern_member_name(const char *name, size_t length) {
    length = strnlen(name, length);
    while (length && name[length - 1] == ' ')
        length--;
    return bs_escape_path(bs_add_to_pool(name, length - (length && name[length - 1] == '/')));
}

static bool read_member_name(const struct bs_archive *archive, const struct ar_hdr *header,
                             const struct bs_archive_member *long_names,
                             struct bs_archive_member *member) {
    const char *field = header->ar_name;
    const bool is_inline = memcmp(field, "#1/", 3) == 0 && isdigit((unsigned char)field[3]);
    if (*field != '/' && !is_inline) {
        member->name = intern_member_name(field, sizeof header->ar_name);
        return true;
    }
    const size_t prefix_length = is_inline ? 3 : 1;
    const size_t number =
        parse_decimal(field + prefix_length, sizeof header->ar_name - prefix_length);
    if (is_inline ? !member->bytes || number > member->length : number >= long_names->length)
        return bs_reject_elf(archive->file,
                             "the name of the member at offset %zu is out of bounds: %zu",
                             member->header_offset, number);
    if (is_inline) {
        member->name = intern_member_name(member->bytes, number);
        member->bytes += number;
        member->length -= number;
    } else {
        const char *name = long_names->bytes + number;
        const char *end = memchr(name, '\n', long_names->length - number);
        member->name =
            intern_member_name(name, end ? (size_t)(end - name) : long_names->length - number);
    }
    return true;
}

static bool read_members(struct bs_archive *archive, ptrdiff_t max_count) {
    size_t length = 0;
    const char *bytes = elf_rawfile(archive->file.handle, &length);
    archive->is_thin = memcmp(bytes, THIN_MAGIC, SARMAG) == 0;
    struct bs_archive_member long_names = {};
    for (size_t offset = SARMAG;
         offset + sizeof(struct ar_hdr) <= length && arrlen(archive->members) < max_count;
         offset += offset % 2) {
        const struct ar_hdr *header = (const struct ar_hdr *)(bytes + offset);
        struct bs_archive_member member = {
            .header_offset = offset,
            .length = parse_decimal(header->ar_size, sizeof header->ar_size)};
        const bool is_table =
            *header->ar_name == '/' && !isdigit((unsigned char)header->ar_name[1]);
        offset += sizeof *header;
        if (is_table || !archive->is_thin) {
            if (member.length > length - offset)
                return bs_reject_elf(
                    archive->file,
                    "unexpected end of file at offset %zu: expected %zu bytes, got %zu", offset,
                    member.length, length - offset);
            member.bytes = bytes + offset;
            offset += member.length;
        }
        if (!is_table) {
            if (!read_member_name(archive, header, &long_names, &member))
                return false;
            if (!bs_starts_with(member.name, "__.SYMDEF"))
                arrput(archive->members, member);
        } else if (header->ar_name[1] == '/') {
            long_names = member;
        } else if (!archive->index.bytes) {
            member.name = intern_member_name(header->ar_name, sizeof header->ar_name);
            archive->index = member;
        }
    }
    return true;
}

static bool read_archive_start(struct bs_elf file, ptrdiff_t max_member_count,
                               struct bs_archive *archive) {
    *archive = (struct bs_archive){.path = file.path, .file = file};
    size_t length = 0;
    const char *bytes = elf_rawfile(archive->file.handle, &length);
    const bool is_archive =
        bytes && bs_has_archive_magic(bytes, length) && read_members(archive, max_member_count);
    if (!is_archive)
        bs_close_archive(archive);
    return is_archive;
}

bool bs_read_archive(struct bs_elf file, struct bs_archive *archive) {
    return read_archive_start(file, PTRDIFF_MAX, archive);
}

bool bs_open_archive_start(bs_string_id path, ptrdiff_t max_member_count,
                           struct bs_archive *archive, struct bs_error *error) {
    return read_archive_start(bs_elf_open(path, error), max_member_count, archive);
}

bool bs_open_archive(bs_string_id path, struct bs_archive *archive, struct bs_error *error) {
    return bs_read_archive(bs_elf_open(path, error), archive);
}

void bs_close_archive(struct bs_archive *archive) {
    arrfree(archive->members);
    bs_close_elf(archive->file);
    archive->file.handle = nullptr;
    archive->file.buffer = nullptr;
}

bs_string_id bs_get_thin_member_path(const struct bs_archive *archive, ptrdiff_t member_index) {
    const bs_string_id name = archive->members[member_index].name;
    return bs_path_resolve(
        *name == '/' ? name : bs_format("%s/%s", bs_path_get_directory(archive->path), name));
}

struct bs_elf bs_open_archive_member(const struct bs_archive *archive, ptrdiff_t member_index) {
    return bs_open_member_with_error(archive, member_index, archive->file.error);
}

struct bs_elf bs_open_member_with_error(const struct bs_archive *archive, ptrdiff_t member_index,
                                        struct bs_error *error) {
    const struct bs_archive_member *member = &archive->members[member_index];
    struct bs_elf elf = {.path = archive->path, .member = member->name, .error = error};
    if (member->bytes) {
        elf.handle = member->length ? elf_memory((char *)member->bytes, member->length) : nullptr;
        return elf;
    }
    const bs_string_id path = bs_get_thin_member_path(archive, member_index);
    return bs_is_file(path) ? bs_elf_open(path, elf.error) : elf;
}

static size_t read_big_endian(const char *bytes, size_t width) {
    size_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8U | (unsigned char)bytes[i];
    return value;
}

static int compare_header_offset(const void *offset, const void *member) {
    return bs_order(*(const size_t *)offset,
                    ((const struct bs_archive_member *)member)->header_offset);
}

// The index is a count, that many header offsets, and that many NUL-terminated names.
struct bs_archive_symbol *bs_read_archive_index(const struct bs_archive *archive) {
    const struct bs_archive_member *index = &archive->index;
    const size_t width = index->bytes && strcmp(index->name, "/SYM64") == 0 ? 8 : 4;
    if (index->length < width || !archive->members)
        return nullptr;
    const size_t count = read_big_endian(index->bytes, width);
    if (count >= index->length / width) {
        bs_reject_elf(archive->file, "the symbol index claims %zu entries in %zu bytes", count,
                      index->length);
        return nullptr;
    }
    struct bs_archive_symbol *symbols = nullptr;
    const char *const end = index->bytes + index->length;
    const char *name = index->bytes + ((count + 1) * width);
    for (size_t i = 1; i <= count; i++) {
        const size_t offset = read_big_endian(index->bytes + (i * width), width);
        const struct bs_archive_member *member =
            bsearch(&offset, archive->members, arrlenu(archive->members), sizeof *member,
                    compare_header_offset);
        const char *terminator = memchr(name, '\0', (size_t)(end - name));
        if (!member || !terminator) {
            arrfree(symbols);
            bs_reject_elf(archive->file,
                          "entry %zu of the symbol index is out of bounds: offset %zu", i, offset);
            return nullptr;
        }
        arrput(symbols, ((struct bs_archive_symbol){name, member - archive->members}));
        name = terminator + 1;
    }
    return symbols;
}
