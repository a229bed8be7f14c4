// What the C++ around LLVM's pass managers needs, and every difference between LLVM's versions.
#pragma once

#include <cstdint>
#include <memory>
extern "C" {
#include "loader/host.h"
#include "passes/ir.h"
#include "recorder/pass_cache.h"
#include "recorder/recorder.h"
#include "util/hash_map.h"
}
#include "recorder/guarded.hpp"

#include <llvm/Config/llvm-config.h>

// It moved to a library of its own.
#if LLVM_VERSION_MAJOR >= 22
#define BS_PASS_PLUGIN_HEADER <llvm/Plugins/PassPlugin.h>
#else
#define BS_PASS_PLUGIN_HEADER <llvm/Passes/PassPlugin.h>
#endif

// A member of clang::PrintingPolicy, which was renamed.
#if LLVM_VERSION_MAJOR >= 21
#define BS_PRINT_CANONICAL_TYPES PrintAsCanonical
#else
#define BS_PRINT_CANONICAL_TYPES PrintCanonicalTypes
#endif

// ELFObjectWriter moved into a header.
#define BS_HAS_PUBLIC_OBJECT_WRITER (LLVM_VERSION_MAJOR >= 20)

// SimplifyCFG came to ignore loop metadata that has only locations.
#define BS_IGNORES_LOOP_LOCATIONS (LLVM_VERSION_MAJOR >= 22)

namespace llvm {
class Function;
class LLVMContext;
class Module;
class PassBuilder;
} // namespace llvm

// The recording of one module's way through LLVM.
struct pipeline {
    bs_recorder *recorder;
    bs_ir *ir;
    bool generates_code; // and has yet to watch the back end
    bool in_linker;
    bool has_debug_info;
    bool collects_remarks;
    bool is_remark_handler_set;
    bool has_added_locations; // the module has debug locations only for the sake of remarks
};

// In a linker, the recording ends when the last pass lets go of it.
using shared_pipeline = std::shared_ptr<pipeline>;

// abi_check.cpp
bs_abi_check check_llvm_abi;

// passes.cpp
bs_string_id get_llvm_version();
int64_t count_instructions(const llvm::Function &function);
void watch_passes(llvm::PassBuilder &builder, const shared_pipeline &state);

// remarks.cpp; around the optimization of the module
void start_remarks(llvm::Module &module, const shared_pipeline &state);
void finish_remarks(llvm::Module &module, const shared_pipeline &state);

// backend.cpp; for the code generation that is about to follow in this context
void watch_backend(llvm::LLVMContext &context, const shared_pipeline &state);
