#include "passes/llvm_compat.h"

#include <llvm/Config/abi-breaking.h>

// LLVM keeps its ABI within a minor version, for one setting of LLVM_ENABLE_ABI_BREAKING_CHECKS.
// The library exports a variable that is named after that setting, so with this reference a
// mismatch fails dlopen. LLVM's header has one too, but --gc-sections removes it.
const char *check_llvm_abi(bs_llvm_version host_version) {
#if LLVM_ENABLE_ABI_BREAKING_CHECKS
    [[maybe_unused]] const int *volatile setting = &llvm::EnableABIBreakingChecks;
#else
    [[maybe_unused]] const int *volatile setting = &llvm::DisableABIBreakingChecks;
#endif
    return host_version.major == LLVM_VERSION_MAJOR && host_version.minor == LLVM_VERSION_MINOR
               ? nullptr
               : "it was compiled for LLVM " LLVM_VERSION_STRING;
}
