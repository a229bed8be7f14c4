// Gets the hook into every process of the build.
#include "commands/run/session.h"

#include "commands/adapter/installed.h"
#include "commands/install.h"
#include "commands/run/icecream.h"
#include "commands/run/plain_path.h"
#include "recorder/adapter_search.h"
#include "recorder/output_directory.h"
#include "recorder/run_environment.h"
#include "recorder/settings.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"
#include "util/memory.h"
#include "util/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_variable(const char *variable, bs_string_id value) {
    if (value ? setenv(variable, bs_unescape_string(value), true) : unsetenv(variable))
        bs_raise_out_of_memory();
}

static void add_to_list(const char *variable, bs_string_id item, const char *separator) {
    const char *others = getenv(variable);
    set_variable(variable, others && *others
                               ? bs_format("%s%s%s", item, separator, bs_escape_path(others))
                               : item);
}

// The flags may sit in a build's own files, where we cannot see them, so this is always done.
static void offer_adapters_to_icecream(bs_string_id modules) {
    const bs_string_id adapters = bs_list_icecream_files(modules);
    const char *offered = getenv("ICECC_EXTRAFILES");
    if (adapters && !(offered && strstr(offered, adapters)))
        add_to_list("ICECC_EXTRAFILES", adapters, ":");
}

bool bs_session_open(struct bs_session *session, const char *out, bool reports,
                     struct bs_error *error) {
    const bs_string_id records = bs_format("%s/" BS_RECORDS_DIRECTORY, out);
    if (!bs_check_current_directory(error) || !bs_make_output_directory(bs_intern(out), error))
        return false;
    session->records = bs_resolve_directory(records);
    session->out = bs_resolve_directory(bs_path_get_directory(records));
    if (access(bs_unescape_string(session->records), W_OK) != 0)
        return bs_set_error(error, "cannot write to %s: %s", session->records, strerror(errno));
    session->root = bs_get_current_directory();
    session->id =
        reports ? bs_format("%llx-%x", (long long)bs_read_clock_ns(CLOCK_REALTIME) / 1000, getpid())
                : nullptr;
    return true;
}

bool bs_session_start_recording(const struct bs_session *session, struct bs_error *error) {
    const bs_string_id modules = bs_path_get_directory(bs_get_plugin_path(error));
    const bs_string_id plain_modules = bs_get_plain_path(modules, error);
    const bool embeds = bs_read_settings(error).embed;
    if (bs_has_error(error))
        return false;
    // The dynamic loader fills in $PLATFORM, so that 32-bit programs get an empty library. ASan
    // insists that the first preloaded library have its name.
    const bs_string_id hook = bs_format("%s/preload/$PLATFORM/" BS_HOOK_LINK, plain_modules);
    const char *preloaded = getenv("LD_PRELOAD");
    if (!preloaded || !strstr(preloaded, BS_HOOK_LINK)) {
        add_to_list("LD_PRELOAD", hook, ":");
        add_to_list("QEMU_UNSET_ENV", "LD_PRELOAD", ",");
    }
    // An object with a record inside must not be handed to a plain build, nor the reverse.
    if (embeds)
        add_to_list("CCACHE_EXTRAFILES", bs_format("%s/buildstats.so", plain_modules), ":");
    offer_adapters_to_icecream(modules);
    // The build's processes change their directory.
    const char *log = getenv(BS_LOG_VARIABLE);
    if (log && *log && *log != '/')
        set_variable(BS_LOG_VARIABLE, bs_path_resolve(bs_escape_path(log)));
    // They may also have another HOME.
    const bs_string_id user_adapters = bs_find_user_adapter_directory();
    if (user_adapters && bs_is_directory(user_adapters))
        set_variable(BS_ADAPTERS_VARIABLE, user_adapters);
    set_variable(BS_RUN_MODULES, modules);
    set_variable(BS_RUN_ROOT, session->root);
    set_variable(BS_RUN_ID, session->id);
    set_variable(BS_RUN_TIMELINE, session->timeline ? "1" : nullptr);
    set_variable(BS_RUN_REMARKS, session->collects_remarks ? "1" : nullptr);
    set_variable(BS_RUN_RECORDS, session->records);
    return true;
}
