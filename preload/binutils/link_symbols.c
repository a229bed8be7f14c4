#include "binutils/link_symbols.h"

#include "elf/bitcode.h"
#include "elf/owners.h"
#include "util/array.h"

#include <endian.h>
#include <string.h>

static void add_symbol(struct bs_link_symbol **symbols, const char *name, size_t length,
                       enum bs_link_symbol_kind kind) {
    const char *version = memchr(name, '@', length);
    const bool is_default = !version || (version + 1 < name + length && version[1] == '@');
    const size_t stem_length = version ? (size_t)(version - name) : length;
    if (is_default)
        arrput(*symbols, ((struct bs_link_symbol){bs_hash_symbol_name(name, stem_length), kind}));
}

static uint32_t read_word(struct bs_cursor *cursor) {
    uint32_t word = 0;
    const struct bs_cursor bytes = bs_take_bytes(cursor, sizeof word);
    memcpy(&word, bytes.at, bs_count_remaining_bytes(bytes));
    return le32toh(word);
}

// An offset, and a count of elements of `element_size` bytes, within `table`.
static struct bs_cursor read_range(struct bs_cursor *cursor, struct bs_cursor table,
                                   uint64_t element_size) {
    bs_take_bytes(&table, read_word(cursor));
    return bs_take_bytes(&table, read_word(cursor) * element_size);
}

// The string table and the symbol table are blocks of one blob each. 24 bits define and select its
// abbreviation, its length follows in chunks of 6 bits, and its bytes start at the next word.
static struct bs_cursor read_bitcode_blob(struct bs_elf file, unsigned block_id) {
    enum { PREFIX_BITS = 24, CHUNK_BITS = 6, CONTINUES = 1U << (CHUNK_BITS - 1U) };
    struct bs_cursor block = bs_find_bitcode_block(file, block_id);
    if (!block.at) {
        bs_set_error(file.error, "it lacks the bitcode block %u, for its symbol table", block_id);
        return bs_make_cursor(nullptr, 0, file.error);
    }
    struct bs_cursor header = block;
    uint64_t bits = read_word(&header);
    bits |= (uint64_t)read_word(&header) << 32U;
    uint64_t length = 0;
    unsigned offset = PREFIX_BITS;
    for (unsigned shift = 0, chunk = CONTINUES; chunk & CONTINUES && offset + CHUNK_BITS <= 64;
         shift += CHUNK_BITS - 1, offset += CHUNK_BITS) {
        chunk = (unsigned)(bits >> offset);
        length |= (uint64_t)(chunk & (CONTINUES - 1U)) << shift;
    }
    bs_take_bytes(&block, offset <= 32 ? 4 : 8);
    return bs_take_bytes(&block, length);
}

// The layout is that of llvm/Object/IRSymtab.h.
static struct bs_link_symbol *read_llvm_symbols(struct bs_elf file) {
    enum { STRTAB_BLOCK_ID = 23, SYMTAB_BLOCK_ID = 25, SYMBOLS_OFFSET = 28, SYMBOL_SIZE = 24 };
    enum { UNDEFINED = 1U << 3U, WEAK = 1U << 4U, COMMON = 1U << 5U, GLOBAL = 1U << 10U };
    const struct bs_cursor strings = read_bitcode_blob(file, STRTAB_BLOCK_ID);
    const struct bs_cursor table = read_bitcode_blob(file, SYMTAB_BLOCK_ID);
    struct bs_cursor header = table;
    bs_take_bytes(&header, SYMBOLS_OFFSET);
    struct bs_link_symbol *symbols = nullptr;
    for (struct bs_cursor entries = read_range(&header, table, SYMBOL_SIZE);
         bs_count_remaining_bytes(entries);) {
        const struct bs_cursor name = read_range(&entries, strings, 1);
        bs_take_bytes(&entries, 12); // the name in the IR, and the comdat
        const uint32_t flags = read_word(&entries);
        if (flags & GLOBAL && !(flags & UNDEFINED && flags & WEAK))
            add_symbol(&symbols, (const char *)name.at, bs_count_remaining_bytes(name),
                       flags & UNDEFINED ? BS_SYMBOL_UNDEFINED
                       : flags & COMMON  ? BS_SYMBOL_COMMON
                       : flags & WEAK    ? BS_SYMBOL_WEAK
                                         : BS_SYMBOL_STRONG);
    }
    return symbols;
}

// Each entry of .gnu.lto_.symtab is a name, a comdat group, a kind from GCC's lto-symtab.h, and 13
// bytes of visibility, size and slot.
static void read_gcc_symbols(const Elf_Data *data, struct bs_link_symbol **symbols,
                             struct bs_error *error) {
    enum { DEFINED, WEAK_DEFINED, UNDEFINED, WEAK_UNDEFINED, COMMON };
    const uint8_t *bytes = data ? data->d_buf : nullptr;
    for (struct bs_cursor entries = bs_make_cursor(bytes, bytes ? data->d_size : 0, error);
         bs_count_remaining_bytes(entries);) {
        const struct bs_cursor name = bs_take_string(&entries);
        bs_take_string(&entries);
        const uint8_t kind = bs_take_byte(&entries);
        bs_take_bytes(&entries, 13);
        if (kind != WEAK_UNDEFINED)
            add_symbol(symbols, (const char *)name.at, bs_count_remaining_bytes(name),
                       kind == UNDEFINED      ? BS_SYMBOL_UNDEFINED
                       : kind == COMMON       ? BS_SYMBOL_COMMON
                       : kind == WEAK_DEFINED ? BS_SYMBOL_WEAK
                                              : BS_SYMBOL_STRONG);
    }
}

static Elf_Data *find_symbol_versions(struct bs_elf library) {
    for (struct bs_elf_section section = {}; bs_elf_next_section(library, &section);)
        if (section.header.sh_type == SHT_GNU_versym)
            return elf_getdata(section.handle, nullptr);
    return nullptr;
}

static struct bs_link_symbol *read_elf_symbols(struct bs_elf file, bool is_shared) {
    enum { VERSION_HIDDEN = 0x8000 };
    const struct bs_elf_symbols table =
        bs_elf_read_symbols(file, is_shared ? SHT_DYNSYM : SHT_SYMTAB);
    Elf_Data *versions = is_shared ? find_symbol_versions(file) : nullptr;
    struct bs_link_symbol *symbols = nullptr;
    bool is_slim_lto = false;
    for (size_t i = 1; i < table.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&table, i);
        GElf_Versym version = VER_NDX_GLOBAL;
        if (versions)
            gelf_getversym(versions, (int)i, &version);
        if (symbol.binding == STB_LOCAL ||
            (symbol.defined ? version & VERSION_HIDDEN : symbol.binding == STB_WEAK))
            continue;
        is_slim_lto |= symbol.is_common && strcmp(symbol.name, BS_SLIM_LTO_SYMBOL) == 0;
        add_symbol(&symbols, symbol.name, strlen(symbol.name),
                   !symbol.defined    ? (version > VER_NDX_GLOBAL ? BS_SYMBOL_VERSIONED_UNDEFINED
                                                                  : BS_SYMBOL_UNDEFINED)
                   : symbol.is_common ? BS_SYMBOL_COMMON
                   : symbol.binding == STB_WEAK ? BS_SYMBOL_WEAK
                                                : BS_SYMBOL_STRONG);
    }
    if (!is_slim_lto)
        return symbols;
    arrfree(symbols);
    for (struct bs_elf_section section = {}; bs_elf_next_section(file, &section);)
        if (bs_starts_with(section.name, ".gnu.lto_.symtab"))
            read_gcc_symbols(elf_getdata(section.handle, nullptr), &symbols, file.error);
    return symbols;
}

struct bs_link_symbol *bs_read_link_symbols(struct bs_elf file) {
    GElf_Ehdr header;
    if (bs_is_bitcode(file)) {
        const bool had_error = bs_has_error(file.error);
        struct bs_link_symbol *symbols = read_llvm_symbols(file);
        if (!had_error && bs_has_error(file.error))
            bs_prefix_error(file.error, "%s: ", file.path);
        return symbols;
    }
    return elf_kind(file.handle) == ELF_K_ELF && gelf_getehdr(file.handle, &header)
               ? read_elf_symbols(file, header.e_type != ET_REL)
               : nullptr;
}

void bs_list_lto_definitions(struct bs_elf object, struct bs_owned_symbol **definitions) {
    struct bs_error error = {};
    object.error = &error;
    struct bs_link_symbol *symbols = bs_read_link_symbols(object);
    bs_each (symbol, bs_has_error(&error) ? nullptr : symbols)
        if (symbol->kind <= BS_SYMBOL_COMMON)
            arrput(*definitions, ((struct bs_owned_symbol){
                                     symbol->key, .is_strong = symbol->kind == BS_SYMBOL_STRONG}));
    arrfree(symbols);
}
