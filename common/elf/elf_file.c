#include "elf/elf_file.h"

#include "util/file.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

// Copying a file of this size takes less time than mapping it, its page faults and unmapping it.
enum { MAX_COPIED_BYTES = 96U << 10U };

static Elf *begin_reading(int file, off_t length, char **buffer) {
    *buffer = length > 0 && length <= MAX_COPIED_BYTES ? malloc((size_t)length) : nullptr;
    if (*buffer && pread(file, *buffer, (size_t)length, 0) == length)
        return elf_memory(*buffer, (size_t)length);
    Elf *handle = elf_begin(file, ELF_C_READ_MMAP, nullptr);
    // Once the file is mapped, or read in where it cannot be, libelf needs no descriptor.
    if (handle)
        elf_cntl(handle, ELF_C_FDREAD);
    return handle;
}

struct bs_elf bs_elf_open(bs_string_id path, struct bs_error *error) {
    struct bs_elf elf = {.path = path, .error = error};
    elf_version(EV_CURRENT);
    struct stat status;
    const int file = bs_open_file(path, &status, error);
    if (file < 0)
        return elf;
    elf.modified_us = bs_get_status_time_us(&status);
    elf.handle = begin_reading(file, status.st_size, &elf.buffer);
    if (!elf.handle)
        bs_set_error(error, "cannot read %s: %s", path, elf_errmsg(-1));
    close(file);
    return elf;
}

struct bs_elf bs_elf_copy(bs_string_id path, size_t max_bytes, struct bs_error *error) {
    struct bs_elf elf = {.path = path, .error = error};
    elf_version(EV_CURRENT);
    size_t length = 0;
    elf.buffer = bs_read_file(path, max_bytes, &length, error);
    elf.modified_us = bs_get_modification_time_us(path);
    elf.handle = length ? elf_memory(elf.buffer, length) : nullptr;
    return elf;
}

bool bs_reject_elf(struct bs_elf elf, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return elf.member ? bs_set_error(elf.error, "%s(%s): %s", elf.path, elf.member, reason)
                      : bs_set_error(elf.error, "%s: %s", elf.path, reason);
}

static bool is_compressed(struct bs_elf elf, size_t index) {
    GElf_Shdr header;
    return gelf_getshdr(elf_getscn(elf.handle, index), &header) && header.sh_flags & SHF_COMPRESSED;
}

// Checks that the last string ends, which elf_strptr would do again for every name.
static struct bs_elf_strings read_string_table(struct bs_elf elf, size_t index) {
    struct bs_elf_strings table = {};
    GElf_Chdr compression;
    if (!is_compressed(elf, index)) {
        const Elf_Data *data = elf_getdata(elf_getscn(elf.handle, index), nullptr);
        table = data ? (struct bs_elf_strings){data->d_buf, data->d_size} : table;
    } else if (gelf_getchdr(elf_getscn(elf.handle, index), &compression)) {
        table = (struct bs_elf_strings){elf_strptr(elf.handle, index, 0), compression.ch_size};
    }
    return table.text && table.length && !table.text[table.length - 1] ? table
                                                                       : (struct bs_elf_strings){};
}

bool bs_elf_next_section(struct bs_elf elf, struct bs_elf_section *section) {
    if (!section->handle) {
        size_t names = 0;
        if (elf_getshdrstrndx(elf.handle, &names) != 0)
            return bs_reject_elf(elf, "cannot read the section table: %s", elf_errmsg(-1));
        section->names = read_string_table(elf, names);
    }
    section->handle = elf_nextscn(elf.handle, section->handle);
    if (!section->handle)
        return false;
    if (!gelf_getshdr(section->handle, &section->header))
        return bs_reject_elf(elf, "cannot read the header of section %zu: %s",
                             elf_ndxscn(section->handle), elf_errmsg(-1));
    if (!section->names.text || section->header.sh_name >= section->names.length)
        return bs_reject_elf(
            elf, "the name of section %zu is at offset %u, in a string table of %zu bytes",
            elf_ndxscn(section->handle), section->header.sh_name, section->names.length);
    section->name = section->names.text + section->header.sh_name;
    return true;
}

struct bs_elf_symbols bs_elf_read_symbols(struct bs_elf elf, unsigned type) {
    GElf_Ehdr file_header;
    const bool is_arm = gelf_getehdr(elf.handle, &file_header) && file_header.e_machine == EM_ARM;
    struct bs_elf_symbols symbols = {.file = elf, .function_address_mask = ~(uint64_t)is_arm};
    GElf_Shdr header;
    size_t count = 0;
    (void)elf_getshdrnum(elf.handle, &count);
    // An object has thousands of sections, and this table is among the last. Only where their
    // numbers outgrow a symbol's field is there a second table to find.
    for (size_t index = count; index-- > 1 && (!symbols.entries || count >= SHN_LORESERVE);) {
        Elf_Scn *section = elf_getscn(elf.handle, index);
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB_SHNDX && type == SHT_SYMTAB)
            symbols.wide_sections = elf_getdata(section, nullptr);
        if (header.sh_type != type)
            continue;
        symbols.entries = elf_getdata(section, nullptr);
        symbols.names = read_string_table(elf, header.sh_link);
        if (is_compressed(elf, index) ||
            (!symbols.names.text && is_compressed(elf, header.sh_link)))
            return (struct bs_elf_symbols){};
        if (!symbols.entries || !symbols.names.text) {
            bs_reject_elf(elf,
                          "cannot read the symbol table at offset %llu, or its names in section %u",
                          (unsigned long long)header.sh_offset, header.sh_link);
            return (struct bs_elf_symbols){};
        }
        symbols.count = symbols.entries->d_size / gelf_fsize(elf.handle, ELF_T_SYM, 1, EV_CURRENT);
    }
    return symbols;
}

struct bs_elf_symbols bs_elf_get_known_symbols(struct bs_elf elf) {
    const struct bs_elf_symbols all = bs_elf_read_symbols(elf, SHT_SYMTAB);
    return all.count ? all : bs_elf_read_symbols(elf, SHT_DYNSYM);
}

struct bs_elf_symbol bs_elf_get_symbol(const struct bs_elf_symbols *symbols, size_t index) {
    GElf_Sym entry = {};
    Elf32_Word wide_section = 0;
    if (!gelf_getsymshndx(symbols->entries, symbols->wide_sections, (int)index, &entry,
                          &wide_section) ||
        entry.st_name >= symbols->names.length) {
        bs_reject_elf(symbols->file,
                      "the name of symbol %zu is at offset %u, in a string table of %zu bytes",
                      index, entry.st_name, symbols->names.length);
        return (struct bs_elf_symbol){.name = ""};
    }
    const size_t section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
    const unsigned visibility = GELF_ST_VISIBILITY(entry.st_other);
    return (struct bs_elf_symbol){
        .name = symbols->names.text + entry.st_name,
        .address = GELF_ST_TYPE(entry.st_info) == STT_FUNC
                       ? entry.st_value & symbols->function_address_mask
                       : entry.st_value,
        .bytes = entry.st_size,
        .section = entry.st_shndx == SHN_XINDEX ? wide_section : section,
        .type = GELF_ST_TYPE(entry.st_info),
        .binding = GELF_ST_BIND(entry.st_info),
        .defined = entry.st_shndx != SHN_UNDEF,
        .hidden = visibility == STV_HIDDEN || visibility == STV_INTERNAL,
        .is_common = entry.st_shndx == SHN_COMMON,
    };
}

bool bs_elf_get_relocation(Elf_Data *entries, size_t index, size_t *symbol) {
    GElf_Rela with_addend;
    GElf_Rel plain;
    if (entries && entries->d_type == ELF_T_RELA && gelf_getrela(entries, (int)index, &with_addend))
        *symbol = GELF_R_SYM(with_addend.r_info);
    else if (entries && entries->d_type == ELF_T_REL && gelf_getrel(entries, (int)index, &plain))
        *symbol = GELF_R_SYM(plain.r_info);
    else
        return false;
    return true;
}
