#include "elf/embedded.h"

#include "elf/bitcode.h"
#include "util/file.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char section_name[] = ".buildstats";

// Bitcode readers skip a top-level block with an unknown ID.
static const unsigned record_block_id = 100;

static void put_directives(FILE *out, const char *record, size_t length) {
    enum { BYTES_A_LINE = 200 };
    (void)fprintf(out, "\t.section %s,\"e\"", section_name);
    for (size_t i = 0; i < length; i++) {
        const unsigned byte = (unsigned char)record[i];
        if (i % BYTES_A_LINE == 0)
            (void)fputs(i ? "\"\n\t.ascii \"" : "\n\t.ascii \"", out);
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            (void)fprintf(out, "\\%03o", byte);
        else
            (void)fputc((int)byte, out);
    }
    (void)fputs("\"\n\t.byte 0\n", out);
}

bool bs_embed_in_assembly(const char *path, const char *record, size_t length,
                          struct bs_error *error) {
    FILE *out = fopen(path, "ae");
    if (!out)
        return bs_set_error(error, "cannot write %s: %s", path, strerror(errno));
    struct stat before = {};
    fstat(fileno(out), &before);
    put_directives(out, record, length);
    const bool failed = ferror(out);
    // Half a directive would fail the build.
    if ((fclose(out) != 0 || failed) && truncate(path, before.st_size) == 0)
        return bs_set_error(error, "cannot write %s", path);
    return true;
}

struct embedding {
    struct bs_elf elf;
    const char *bytes;
    size_t size;
    const char *record;
    size_t length;
};

static void put_zeros(FILE *out, size_t count) {
    while (count--)
        (void)fputc(0, out);
}

static void write_bitcode(FILE *out, const void *context, struct bs_error *) {
    const struct embedding *job = context;
    // The record, at least one NUL, and a word that ends the block.
    const size_t words = (job->length / 4) + 2;
    const uint32_t head[] = {htole32(BS_BITCODE_BLOCK_HEADER(record_block_id, 2U)),
                             htole32((uint32_t)words)};
    (void)fwrite(job->bytes, 1, job->size, out);
    (void)fwrite(head, 1, sizeof head, out);
    (void)fwrite(job->record, 1, job->length, out);
    put_zeros(out, (words * 4) - job->length);
}

// Writes a header in the file's own class and byte order.
static void put_header(FILE *out, struct bs_elf elf, Elf_Type type, const void *header) {
    Elf64_Shdr stored; // the largest of the four
    const Elf_Data from = {.d_buf = (void *)header,
                           .d_type = type,
                           .d_version = EV_CURRENT,
                           .d_size = gelf_fsize(elf.handle, type, 1, EV_CURRENT)};
    Elf_Data to = {.d_buf = &stored, .d_version = EV_CURRENT, .d_size = sizeof stored};
    if (!gelf_xlatetof(elf.handle, &to, &from,
                       (unsigned char)elf_getident(elf.handle, nullptr)[EI_DATA]))
        bs_reject_elf(elf, "cannot encode a header: %s", elf_errmsg(-1));
    (void)fwrite(&stored, 1, to.d_size, out);
}

static void put_section_header(FILE *out, struct bs_elf elf, const GElf_Shdr *wide) {
    const Elf32_Shdr narrow = {wide->sh_name,
                               wide->sh_type,
                               (Elf32_Word)wide->sh_flags,
                               (Elf32_Addr)wide->sh_addr,
                               (Elf32_Off)wide->sh_offset,
                               (Elf32_Word)wide->sh_size,
                               wide->sh_link,
                               wide->sh_info,
                               (Elf32_Word)wide->sh_addralign,
                               (Elf32_Word)wide->sh_entsize};
    put_header(out, elf, ELF_T_SHDR,
               gelf_getclass(elf.handle) == ELFCLASS32 ? (const void *)&narrow : wide);
}

// Appends the record, a longer table of names and a new table of sections. Nothing moves and every
// index stands, which objcopy would not promise: it breaks the link from .llvm_addrsig.
static void write_elf(FILE *out, const void *context, struct bs_error *) {
    const struct embedding *job = context;
    size_t count = 0;
    size_t names_index = 0;
    GElf_Shdr names;
    if (elf_getshdrnum(job->elf.handle, &count) != 0 ||
        elf_getshdrstrndx(job->elf.handle, &names_index) != 0 ||
        !gelf_getshdr(elf_getscn(job->elf.handle, names_index), &names)) {
        bs_reject_elf(job->elf, "cannot read the section table: %s", elf_errmsg(-1));
        return;
    }
    const size_t names_offset = job->size + job->length + 1;
    const size_t names_end = names_offset + names.sh_size + sizeof section_name;
    const size_t table_offset = (names_end + 7) / 8 * 8;
    // A count too large for the file's header is kept in the first section's.
    const uint16_t short_count = count + 1 < SHN_LORESERVE ? (uint16_t)(count + 1) : 0;
    if (gelf_getclass(job->elf.handle) == ELFCLASS32) {
        Elf32_Ehdr header = *elf32_getehdr(job->elf.handle);
        header.e_shoff = (Elf32_Off)table_offset;
        header.e_shnum = short_count;
        put_header(out, job->elf, ELF_T_EHDR, &header);
    } else {
        Elf64_Ehdr header = *elf64_getehdr(job->elf.handle);
        header.e_shoff = table_offset;
        header.e_shnum = short_count;
        put_header(out, job->elf, ELF_T_EHDR, &header);
    }
    const size_t header_size = gelf_fsize(job->elf.handle, ELF_T_EHDR, 1, EV_CURRENT);
    (void)fwrite(job->bytes + header_size, 1, job->size - header_size, out);
    (void)fwrite(job->record, 1, job->length, out);
    put_zeros(out, 1);
    (void)fwrite(job->bytes + names.sh_offset, 1, names.sh_size, out);
    (void)fwrite(section_name, 1, sizeof section_name, out);
    put_zeros(out, table_offset - names_end);
    for (size_t i = 0; i < count; i++) {
        GElf_Shdr header = {};
        gelf_getshdr(elf_getscn(job->elf.handle, i), &header);
        if (i == 0)
            header.sh_size = short_count ? 0 : count + 1;
        if (i == names_index) {
            header.sh_offset = names_offset;
            header.sh_size += sizeof section_name;
        }
        put_section_header(out, job->elf, &header);
    }
    const GElf_Shdr added = {.sh_name = (GElf_Word)names.sh_size,
                             .sh_type = SHT_PROGBITS,
                             .sh_flags = SHF_EXCLUDE,
                             .sh_offset = job->size,
                             .sh_size = job->length + 1,
                             .sh_addralign = 1};
    put_section_header(out, job->elf, &added);
}

bool bs_embed_in_object(bs_string_id path, const char *record, size_t length,
                        struct bs_error *error) {
    struct embedding job = {.elf = bs_elf_open(path, error), .record = record, .length = length};
    job.bytes = elf_rawfile(job.elf.handle, &job.size);
    if (bs_is_bitcode(job.elf) || elf_kind(job.elf.handle) == ELF_K_ELF)
        bs_write_file(path, bs_is_bitcode(job.elf) ? write_bitcode : write_elf, &job, error);
    bs_close_elf(job.elf);
    return !bs_has_error(error);
}

const char *bs_read_embedded_records(struct bs_elf object, size_t *length) {
    if (bs_is_bitcode(object)) {
        const struct bs_cursor block = bs_find_bitcode_block(object, record_block_id);
        *length = block.at ? bs_count_remaining_bytes(block) : 0;
        return (const char *)block.at;
    }
    if (elf_kind(object.handle) != ELF_K_ELF)
        return nullptr;
    for (struct bs_elf_section section = {}; bs_elf_next_section(object, &section);) {
        const Elf_Data *data = section.header.sh_type == SHT_PROGBITS &&
                                       !(section.header.sh_flags & SHF_ALLOC) &&
                                       strcmp(section.name, section_name) == 0
                                   ? elf_getdata(section.handle, nullptr)
                                   : nullptr;
        if (data && data->d_buf) {
            *length = data->d_size;
            return data->d_buf;
        }
    }
    return nullptr;
}
