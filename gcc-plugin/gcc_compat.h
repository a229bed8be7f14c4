// GCC's headers in the order that they need, and every difference between its versions.
#pragma once

// Ours come first, since GCC's poison some of the C library's names and define many macros.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <sys/stat.h>
#include <utility>
extern "C" {
#include "recorder/adapter_request.h"
#include "recorder/error_boundary.h"
#include "recorder/recorder.h"
#include "recorder/settings.h"
#include "util/hash_map.h"
}
#include "recorder/guarded.hpp"
#include "recorder/hidden_member.hpp"

// clang-format off
#include <gcc-plugin.h>
#include <plugin-version.h>
#include <tree.h>
#include <memmodel.h>
#include <target.h>
#include <stringpool.h>
#include <timevar.h>
#include <symtab.h>
#include <attribs.h>
#include <cp/cp-tree.h>
#include <c-family/c-pragma.h>
#include <basic-block.h>
#include <function.h>
#include <rtl.h>
#include <emit-rtl.h>
#include <tree-pass.h>
#include <context.h>
#include <pass_manager.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-ssa.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <dumpfile.h>
#include <dump-context.h>
#include <langhooks.h>
#include <opts.h>
#include <toplev.h>
#include <output.h>
// clang-format on

// One adapter serves cc1, cc1plus, f951 and lto1, so whatever only some of them define is weak.
// NOLINTBEGIN(readability-redundant-declaration)
[[gnu::weak]] extern cpp_reader *parse_in;
[[gnu::weak]] extern const char *pch_file;
[[gnu::weak]] extern int at_eof;
[[gnu::weak]] extern tinst_level *current_instantiation();
[[gnu::weak]] extern cpp_callbacks *cpp_get_callbacks(cpp_reader *);
[[gnu::weak]] extern int cpp_defined(cpp_reader *, const unsigned char *, int);
[[gnu::weak]] extern cpp_buffer *cpp_get_buffer(cpp_reader *);
[[gnu::weak]] extern _cpp_file *cpp_get_file(cpp_buffer *);
[[gnu::weak]] extern cpp_options *cpp_get_options(cpp_reader *);
// NOLINTEND(readability-redundant-declaration)

// libcpp has renamed one of these, and given the other C++ linkage.
[[gnu::weak]] cpp_dir *get_directory_by_old_name(_cpp_file *) __asm__("_Z11cpp_get_dirP9_cpp_file");
[[gnu::weak]] cpp_dir *
get_directory_by_new_name(_cpp_file *) __asm__("_Z17_cpp_get_file_dirP9_cpp_file");
[[gnu::weak]] struct stat *get_status_by_old_name(_cpp_file *) __asm__("_cpp_get_file_stat");
[[gnu::weak]] struct stat *
get_status_by_new_name(_cpp_file *) __asm__("_Z18_cpp_get_file_statP9_cpp_file");

template <typename Result>
Result *query_open_file(cpp_reader *reader, Result *(*first)(_cpp_file *),
                        Result *(*second)(_cpp_file *)) {
    cpp_buffer *buffer = cpp_get_buffer(reader);
    _cpp_file *file = buffer ? cpp_get_file(buffer) : nullptr;
    return file && (first || second) ? (first ? first : second)(file) : nullptr;
}

// Each is of the file that the preprocessor is reading, or null. The directory is the one on the
// search path that has it.
inline const cpp_dir *get_file_directory(cpp_reader *reader) {
    return query_open_file(reader, get_directory_by_new_name, get_directory_by_old_name);
}

inline const struct stat *get_file_status(cpp_reader *reader) {
    return query_open_file(reader, get_status_by_new_name, get_status_by_old_name);
}

inline bool is_cxx() {
    return &at_eof != nullptr;
}

inline bool is_c_family() {
    return &parse_in != nullptr;
}

// From GCC 15 the C++ headers redirect this to a function that only cc1plus has.
#undef seen_error
