// Finds out which compiler this process is, and loads the adapter built for it.
#pragma once

// What GCC's adapters export. `arguments` holds `count` pairs of key and value. Under `run` and
// -fplugin together it is called twice.
#define BS_GCC_ENTRY "buildstats_start_in_gcc"
typedef void bs_gcc_entry(bool standalone, int count, const char *const *arguments);

// What Clang's adapters export. Under `run` and -fplugin together it is called twice.
#define BS_CLANG_ENTRY "buildstats_start_in_clang"
typedef void bs_clang_entry(bool standalone);

struct bs_llvm_version {
    unsigned major;
    unsigned minor;
};

// Of the LLVM in this process. Both numbers are 0 if it does not export LLVMGetVersion.
struct bs_llvm_version bs_get_llvm_version(void);

// What the adapters for Clang and lld export. Returns null, or how the host's ABI differs from that
// of the headers that the adapter was compiled with.
#define BS_ABI_CHECK_ENTRY "buildstats_check_abi"
typedef const char *bs_abi_check(struct bs_llvm_version host_version);

// Every Clang that takes plugins exports this.
#define BS_CLANG_SYMBOL "_ZN5clang16CompilerInstance13ExecuteActionERNS_14FrontendActionE"

// Each does nothing in another program, and disables recording where `modules` has no adapter that
// fits.
void bs_load_into_gcc(const char *modules, bool standalone, int count,
                      const char *const *arguments);
void bs_load_into_clang(const char *modules, bool standalone);
