// Compiles an adapter from the kit of the install (cmake/AdapterKit.cmake).
#pragma once

#include "commands/adapter/compiler.h"

// A C++ compiler for this machine, which an adapter runs on whatever its compiler's target is.
bs_string_id bs_find_host_compiler(const struct bs_compiler *compiler, struct bs_error *error);

// `recipe` is "gcc", "clang" or "lld".
bool bs_compile_adapter(const struct bs_compiler *compiler, bs_string_id host_compiler,
                        const char *recipe, bs_string_id output_path, struct bs_error *error);
