#include "model/section_names.h"

#include <string.h>

// No glob here may match a word of the user's.
static const char standard[] =
    ".text .text.hot .text.unlikely .text.startup .text.exit .init .fini .plt .plt.got .plt.sec "
    ".iplt .rodata .rodata.str[124].[1248] .rodata.cst[48] .rodata.cst16 .rodata.cst32 .data "
    ".data.rel .data.rel.local .data.rel.ro .data.rel.ro.local .bss .tdata .tbss .sdata .sbss "
    ".ldata .lbss .lrodata .init_array .fini_array .preinit_array .ctors .dtors .tm_clone_table "
    ".got .got.plt .dynamic .dynsym .dynstr .interp .hash .gnu.hash .gnu.version .gnu.version_[dr] "
    ".rela.dyn .rel.dyn .relr.dyn .relro_padding .eh_frame .eh_frame_hdr .sframe .gcc_except_table "
    ".ARM.exidx .ARM.extab .ARM.attributes .riscv.attributes .symtab .symtab_shndx .strtab "
    ".shstrtab .group .comment .llvm_addrsig .gnu_debuglink .gdb_index .note .note.ABI-tag "
    ".note.GNU-stack .note.gnu.build-id .note.gnu.property .debug_abbrev .debug_addr "
    ".debug_aranges .debug_frame .debug_info .debug_line .debug_line_str .debug_loc "
    ".debug_loclists .debug_macro .debug_names .debug_ranges .debug_rnglists .debug_str "
    ".debug_str_offsets .debug_types";

static bool is_standard(const char *name) {
    if (bs_matches_any(name, standard))
        return true;
    return bs_matches_any(name, ".rel.* .rela.*") &&
           bs_matches_any(strchr(name + 1, '.'), standard);
}

bs_string_id bs_get_standard_section(bs_string_id name) {
    enum { MAX_LENGTH = 32 };
    char stem[MAX_LENGTH + 1];
    for (size_t length = strnlen(name, MAX_LENGTH); length > 0; length--) {
        if (name[length] && name[length] != '.')
            continue;
        memcpy(stem, name, length);
        stem[length] = '\0';
        if (is_standard(stem))
            return bs_intern(stem);
    }
    return nullptr;
}
