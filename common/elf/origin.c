#include "elf/origin.h"

#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <string.h>

static bool has_sibling(bs_string_id path, const char *file) {
    return strcmp(bs_path_get_file_name(path), file) != 0 &&
           bs_is_file(bs_format("%s/%s", bs_path_get_directory(path), file));
}

static bool has_runtime_name(bs_string_id path) {
    return bs_matches_any(bs_path_get_file_name(path),
                          "crt[01in].o [SMrg]crt1.o grcrt1.o crtbegin*.o crtend*.o crtfastmath.o "
                          "crtprec*.o crtoffload*.o "
                          "clang_rt.*.o libclang_rt.*.a lib?san_preinit.o libhwasan_preinit.o "
                          "lib*san.a libgcc*.a libgcov.a "
                          "libc.a libc_nonshared.a libm.a libm-2.*.a libmvec.a libpthread*.a "
                          "libdl.a librt.a libssp*.a "
                          "libstdc++*.a libsupc++.a libc++.a libc++abi.a libunwind.a libatomic*.a "
                          "libgomp.a libgfortran.a libquadmath.a");
}

bool bs_is_toolchain_file(bs_string_id path, bs_string_id root) {
    if (strstr(path, "/lib/rustlib/"))
        return true;
    const bool is_in_build = root && bs_path_get_relative(root, path) != path;
    if (has_runtime_name(path)) {
        // A project may name its own library libm.a, so there the name alone is no evidence.
        static const char *const markers[] = {"libc.a",     "libgcc.a",     "crt1.o",
                                              "crtbegin.o", "libstdc++.so", "libc++abi.a"};
        bool is_toolchain = !is_in_build || strstr(path, "clang_rt.");
        bs_each_fixed (marker, markers)
            is_toolchain = is_toolchain || has_sibling(path, *marker);
        return is_toolchain;
    }
    // A bare-metal C library, such as newlib or picolibc, has a directory to itself. That of a
    // hosted one, with crt1.o, also holds the libraries of other packages.
    const bool may_be_runtime =
        !(bs_ends_with(path, ".o") || bs_ends_with(path, ".lo") || bs_ends_with(path, ".obj")) ||
        strstr(bs_path_get_file_name(path), "crt");
    return may_be_runtime && has_sibling(path, "libc.a") && !has_sibling(path, "crt1.o") &&
           (has_sibling(path, "crt0.o") || has_sibling(path, "libg.a"));
}

static bool names_compiled_source(struct bs_elf object) {
    const struct bs_elf_symbols symbols = bs_elf_read_symbols(object, SHT_SYMTAB);
    for (size_t i = 1; i < symbols.count; i++) {
        const struct bs_elf_symbol symbol = bs_elf_get_symbol(&symbols, i);
        if (symbol.type == STT_FILE)
            return bs_matches_any(symbol.name, BS_COMPILED_SOURCE_GLOBS " <stdin> <artificial>");
    }
    return false;
}

// A compiler leaves its version in .comment unless it gets -fno-ident. It also names its source in
// the symbol table, and Clang adds a table of symbols whose address is taken.
enum bs_origin bs_get_object_origin(struct bs_elf object) {
    if (elf_kind(object.handle) != ELF_K_ELF)
        return BS_COMPILED;
    bool has_compiler_section = false;
    for (struct bs_elf_section section = {}; bs_elf_next_section(object, &section);) {
        if (section.header.sh_flags & SHF_ALLOC || section.header.sh_type == SHT_RELA ||
            section.header.sh_type == SHT_GROUP)
            continue;
        if (strcmp(section.name, ".comment") == 0) {
            const Elf_Data *data = elf_getdata(section.handle, nullptr);
            const bool is_rust =
                data && data->d_buf && memmem(data->d_buf, data->d_size, "rustc version", 13);
            return is_rust ? BS_OTHER_LANGUAGE : BS_COMPILED;
        }
        has_compiler_section |=
            bs_matches_any(section.name, ".llvm_addrsig .gnu.lto_* .buildstats");
    }
    return has_compiler_section || names_compiled_source(object) ? BS_COMPILED : BS_HAND_WRITTEN;
}
