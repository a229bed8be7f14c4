// Checks that the host's classes have the layout of the headers that the adapter was compiled with.
#include "adapter.h"

extern "C" [[gnu::visibility("default")]] bs_abi_check buildstats_check_abi;

#include <clang/Basic/CodeGenOptions.h>

#include <algorithm>

// A vendor's Clang can have the same version and symbols, with more options in this class, which
// the adapter writes to. The host's constructor runs on a filled buffer, and must end where our
// header says and leave the defaults at our offsets. The object is never destroyed, since our
// inline destructor is only safe if the layouts match.
const char *buildstats_check_abi(bs_llvm_version host_version) {
    if (const char *mismatch = check_llvm_abi(host_version))
        return mismatch;
    constexpr unsigned char fill = 0xA5;
    alignas(clang::CodeGenOptions) unsigned char buffer[2 * sizeof(clang::CodeGenOptions)];
    std::ranges::fill(buffer, fill);
    const auto *options = new (buffer) clang::CodeGenOptions;
    // The compiler may assume that a constructor writes only to its object.
    __asm__ volatile("" : : "r"(buffer) : "memory");
    const bool has_same_layout =
        std::all_of(buffer + sizeof *options, std::end(buffer),
                    [](unsigned char byte) { return byte == fill; }) &&
        options->RelocationModel == llvm::Reloc::PIC_ && !options->ClearASTBeforeBackend &&
        options->PassBuilderCallbacks.empty() && options->CommandLineArgs.empty();
    return has_same_layout ? nullptr : "clang::CodeGenOptions has another layout";
}
