#include "loader/host.h"

#include "loader/weak_dlfcn.h"
#include "recorder/adapter_request.h"
#include "recorder/adapter_search.h"
#include "recorder/error_boundary.h"
#include "recorder/remote_compile.h"
#include "util/log.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Returns the module, if it loads and has the symbol `entry`.
static void *load_adapter(const char *modules, const char *adapter, const char *compiler,
                          const char *entry) {
    char path[PATH_MAX];
    if (!bs_find_adapter(modules, adapter, path)) {
        if (bs_is_remote_compile())
            bs_disable_recording(
                "icecream did not send %s to this host; build under `buildstats run`, or "
                "add that file to ICECC_EXTRAFILES",
                path);
        else
            bs_request_adapter("this install has no adapter for %s", compiler);
        return nullptr;
    }
    // RTLD_NOW, so that a missing symbol shows here and not halfway through a compile.
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module || !dlsym(module, entry)) {
        bs_request_adapter("the adapter for %s does not load: %s", compiler, dlerror());
        return nullptr;
    }
    bs_log("loads the adapter %s", path);
    return module;
}

// GCC's own banner is the one source of its version and target that every way in can reach:
// "GNU C17 (Debian 12.2.0-14) version 12.2.0 (x86_64-linux-gnu)".
static bool identify_gcc(char version[static 32], char target[static 96]) {
    void (*print_version)(FILE *, const char *, bool) =
        dlsym(RTLD_DEFAULT, "_Z13print_versionP8_IO_FILEPKcb");
    char banner[1024] = {};
    FILE *memory = print_version ? fmemopen(banner, sizeof banner - 1, "w") : nullptr;
    if (!memory)
        return false;
    print_version(memory, "", false);
    (void)fclose(memory);
    banner[strcspn(banner, "\n")] = '\0';
    const char *number = strstr(banner, ") version ");
    if (!number)
        return false;
    number += strlen(") version ");
    const char *triple = strrchr(banner, '(');
    triple = triple ? triple + 1 : "";
    (void)snprintf(version, 32, "%.*s", (int)strspn(number, "0123456789."), number);
    (void)snprintf(target, 96, "%.*s", (int)strcspn(triple, ")/"), triple);
    return *version && *target;
}

void bs_load_into_gcc(const char *modules, bool standalone, int count,
                      const char *const *arguments) {
    if (!dlsym(RTLD_DEFAULT, "register_callback")) {
        bs_disable_recording("this GCC was built without plugin support");
        return;
    }
    char version[32];
    char target[96];
    if (!identify_gcc(version, target)) {
        bs_disable_recording("this GCC is too old: buildstats needs GCC 12 or later");
        return;
    }
    char adapter[160];
    char compiler[160];
    (void)snprintf(adapter, sizeof adapter, "gcc-%s-%s", version, target);
    (void)snprintf(compiler, sizeof compiler, "GCC %s for %s", version, target);
    void *module = load_adapter(modules, adapter, compiler, BS_GCC_ENTRY);
    if (module)
        ((bs_gcc_entry *)dlsym(module, BS_GCC_ENTRY))(standalone, count, arguments);
}

struct bs_llvm_version bs_get_llvm_version(void) {
    void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
    struct bs_llvm_version version = {};
    if (get_version)
        get_version(&version.major, &version.minor, nullptr);
    return version;
}

void bs_load_into_clang(const char *modules, bool standalone) {
    if (!dlsym(RTLD_DEFAULT, BS_CLANG_SYMBOL)) {
        bs_log("loads no adapter for Clang: this program does not export Clang's interface");
        return;
    }
    const struct bs_llvm_version version = bs_get_llvm_version();
    if (!version.major) {
        bs_disable_recording("this Clang is too old: buildstats needs Clang 19 or later");
        return;
    }
    char adapter[32];
    char compiler[32];
    (void)snprintf(adapter, sizeof adapter, "clang-%u", version.major);
    (void)snprintf(compiler, sizeof compiler, "Clang %u", version.major);
    void *module = load_adapter(modules, adapter, compiler, BS_ABI_CHECK_ENTRY);
    if (!module)
        return;
    const char *mismatch = ((bs_abi_check *)dlsym(module, BS_ABI_CHECK_ENTRY))(version);
    if (mismatch)
        bs_request_adapter("the adapter for %s does not fit this build of it: %s", compiler,
                           mismatch);
    else
        ((bs_clang_entry *)dlsym(module, BS_CLANG_ENTRY))(standalone);
}
