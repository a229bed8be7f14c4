#include "elf/areas.h"

// Allocated, but made by the toolchain for the loader and the unwinder.
static bool is_runtime_support(const char *name) {
    static const char *const prefixes[] = {".eh_frame",  ".gcc_except_table", ".sframe",
                                           ".ARM.extab", ".interp",           ".got"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (name[0] && name[1] == prefixes[i][1] && bs_starts_with(name, prefixes[i]))
            return true;
    return false;
}

enum bs_area bs_get_area(const struct bs_elf_section *section) {
    const GElf_Word type = section->header.sh_type;
    const GElf_Xword flags = section->header.sh_flags;
    // Most sections of a C++ object are classified here, before their long names are fetched.
    if (type == SHT_GROUP || type == SHT_RELA)
        return BS_AREA_OTHER;
    if (type == SHT_PROGBITS && (flags & SHF_ALLOC) && (flags & SHF_EXECINSTR))
        return BS_AREA_CODE;
    if (bs_starts_with(section->name, ".debug_") || bs_starts_with(section->name, ".zdebug_"))
        return BS_AREA_DEBUG;
    if (!(flags & SHF_ALLOC))
        return BS_AREA_OTHER;
    if (type == SHT_NOBITS)
        return bs_starts_with(section->name, ".relro_padding") ? BS_AREA_OTHER : BS_AREA_BSS;
    const bool holds_data = type == SHT_PROGBITS || type == SHT_INIT_ARRAY ||
                            type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
    return holds_data && !is_runtime_support(section->name) ? BS_AREA_DATA : BS_AREA_OTHER;
}
