// What a linker's command line asks for: its output, its inputs, and its side effects.
#pragma once

#include "binutils/entry.h"

enum bs_link_operand_kind : uint8_t {
    BS_OPERAND_FILE,
    BS_OPERAND_LIBRARY, // -l
    BS_OPERAND_SCRIPT,  // -T
    BS_OPERAND_GROUP_START,
    BS_OPERAND_GROUP_END,
};

// The options that apply to the operands after them.
struct bs_link_mode {
    bool is_static;
    bool is_whole_archive;
    bool is_as_needed;
    bool is_lazy;   // between --start-lib and --end-lib
    bool is_binary; // after --format=binary
};

struct bs_link_operand {
    enum bs_link_operand_kind kind;
    struct bs_link_mode mode;
    const char *name;
};

// Borrows its strings from the arguments. The lists are arrays.
struct bs_link_command {
    enum bs_tool linker;
    const char *output; // null if no option names it
    const char *emulation;
    const char *sysroot;
    const char *entry_symbol;
    struct bs_link_operand *operands;
    const char **library_directories;
    const char **undefined_symbols;
    const char **wrapped_symbols;
    const char **symbol_assignments; // NAME=EXPRESSION
    bool is_shared;
    bool is_relocatable;
    bool is_static;
    bool collects_sections; // --gc-sections
    bool writes_no_image;   // as with --help and --version
    bool uses_lto_cache;
    bool prints_memory_usage;
    bool is_restarted;    // mold has executed itself again, for LTO
    bool may_detach;      // mold goes on in the background after the image is complete
    bool is_other_flavor; // lld's driver for COFF, Mach-O or WebAssembly
    // Each of these is null, or an option's name without its value.
    const char *unknown_option;
    const char *printing_option;       // may write to standard output
    const char *storing_option;        // stores the command line in a file
    const char *pass_observing_option; // shows LLVM's passes or intermediate code
    const char *redirecting_option;    // changes which files the operands name
};

// `argv` has its response files expanded, starts with the program's name and ends with a null.
struct bs_link_command bs_parse_link_command(enum bs_tool linker, char *const *argv);
void bs_free_link_command(struct bs_link_command *command);

// How many arguments must stay at the front: the program's name, and lld's "-flavor NAME".
int bs_count_leading_arguments(enum bs_tool linker, char *const *argv);
