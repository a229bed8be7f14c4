#include "analysis/diff/setup.h"

#include "analysis/diff/unit_pairs.h"
#include "export/metrics/identity.h"
#include "util/array.h"
#include "util/hash_map.h"
#include "util/quantities.h"

#include <string.h>

static const char default_flags_label[] = "default flags";

static bs_string_id get_general_text(const struct bs_scope *scope, const char *key) {
    struct bs_imported_metric *info = bs_get_general_info(scope);
    const struct bs_imported_metric *imported_metric = bs_find_imported_metric(
        &(struct bs_image){.imported_metrics = info}, bs_format("general_info.%s", key));
    const bs_string_id text = imported_metric ? imported_metric->text : nullptr;
    arrfree(info);
    return text;
}

bs_string_id bs_get_toolchain_name(const struct bs_scope *scope) {
    return get_general_text(scope, "graalvm_version");
}

static bs_string_id get_linker(const struct bs_scope *scope) {
    bs_each (link, scope->links)
        if ((*link)->linker)
            return (*link)->linker;
    return nullptr;
}

static bs_string_id get_machine(const struct bs_scope *scope) {
    const struct bs_imported_metric *imported_metric =
        scope->image ? bs_find_imported_metric(scope->image, "resource_usage.cpu.total_cores")
                     : nullptr;
    const int64_t cores =
        imported_metric ? (int64_t)imported_metric->number : scope->report->machine.cores;
    return cores > 0 ? bs_format_count(cores, "core") : nullptr;
}

static void add_if_differs(struct bs_setup_change **changes, const char *what, bs_string_id before,
                           bs_string_id after) {
    if (before && after && before != after)
        arrput(*changes, ((struct bs_setup_change){what, before, after}));
}

struct flag_tally {
    bs_string_id *flags;
    struct bs_hash_map units; // of each flag
};

static bs_string_id *split_flags(bs_string_id flags) {
    bs_string_id *arguments = nullptr;
    for (const char *at = flags; at && *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        arrput(arguments, bs_intern_bytes(at, length));
        at += length;
    }
    return arguments;
}

enum flag_origin : uint8_t { GIVEN_FLAGS, DEFAULT_FLAGS, ALL_FLAGS };

// An array. ALL_FLAGS are those that the compiler received, and need no known command line.
static bs_string_id *select_flags(const struct bs_toolchain *toolchain, enum flag_origin origin) {
    BS_AUTO_ARRAY bs_string_id *flags = split_flags(toolchain->flags);
    bs_string_id *selected = origin == GIVEN_FLAGS ? split_flags(toolchain->driver_flags) : nullptr;
    bs_each (flag, flags)
        if (origin == ALL_FLAGS ||
            (flag - flags < toolchain->given_flag_count) == (origin == GIVEN_FLAGS))
            arrput(selected, *flag);
    return selected;
}

// Takes two arrays. Returns whether any flag was counted.
static bool count_flags_only_in(struct flag_tally *tally, const bs_string_id *flags,
                                const bs_string_id *others) {
    struct bs_hash_map seen = {};
    bool has_counted = false;
    bs_each (flag, others)
        bs_map_add(&seen, bs_pointer_key(*flag));
    bs_each (flag, flags) {
        if (!bs_map_add(&seen, bs_pointer_key(*flag)))
            continue;
        has_counted = true;
        if (bs_map_increase(&tally->units, bs_pointer_key(*flag), 1) == 1)
            arrput(tally->flags, *flag);
    }
    bs_map_free(&seen);
    return has_counted;
}

struct flag_changes {
    struct flag_tally dropped;
    struct flag_tally added;
};

// Returns whether the flags of that origin differ.
static bool count_flag_changes(struct flag_changes *changes, const struct bs_toolchain *before,
                               const struct bs_toolchain *after, enum flag_origin origin) {
    if (before->flags == after->flags && before->driver_flags == after->driver_flags &&
        before->given_flag_count == after->given_flag_count)
        return false;
    BS_AUTO_ARRAY bs_string_id *old_flags = select_flags(before, origin);
    BS_AUTO_ARRAY bs_string_id *new_flags = select_flags(after, origin);
    const bool has_dropped = count_flags_only_in(&changes->dropped, old_flags, new_flags);
    return count_flags_only_in(&changes->added, new_flags, old_flags) || has_dropped;
}

static bool knows_command_lines(const struct bs_toolchain *before,
                                const struct bs_toolchain *after) {
    return before->given_flag_count >= 0 && after->given_flag_count >= 0;
}

// Without both command lines, a difference is the user's only if one driver added the defaults.
static bool count_given_flag_changes(struct flag_changes *changes,
                                     const struct bs_toolchain *before,
                                     const struct bs_toolchain *after) {
    if (knows_command_lines(before, after))
        return count_flag_changes(changes, before, after, GIVEN_FLAGS);
    return before->compiler == after->compiler && before->version == after->version &&
           before->target == after->target && count_flag_changes(changes, before, after, ALL_FLAGS);
}

// Consumes the tally.
static bs_string_id list_flags(struct flag_tally *tally, ptrdiff_t all_units) {
    enum { MAX_LISTED = 8 };
    bs_string_id list = nullptr;
    for (ptrdiff_t i = 0; i < arrlen(tally->flags) && i < MAX_LISTED; i++) {
        const ptrdiff_t units = bs_map_find(&tally->units, bs_pointer_key(tally->flags[i]));
        const bs_string_id where =
            units < all_units ? bs_format(" (in %s)", bs_format_count(units, "unit")) : "";
        list = bs_format("%s%s%s%s", list ? list : "", list ? " " : "", tally->flags[i], where);
    }
    if (arrlen(tally->flags) > MAX_LISTED)
        list = bs_format("%s and %td more", list, arrlen(tally->flags) - MAX_LISTED);
    arrfree(tally->flags);
    bs_map_free(&tally->units);
    return list;
}

// Consumes the changes.
static struct bs_setup_change list_flag_changes(const char *what, struct flag_changes *changes,
                                                ptrdiff_t unit_count) {
    return (struct bs_setup_change){what, list_flags(&changes->dropped, unit_count),
                                    list_flags(&changes->added, unit_count)};
}

struct bs_setup_change bs_compare_given_flags(const struct bs_toolchain *before,
                                              const struct bs_toolchain *after) {
    struct flag_changes changes = {};
    count_given_flag_changes(&changes, before, after);
    return list_flag_changes("flags", &changes, 1);
}

static void add_flags(struct bs_setup_change **changes, const struct bs_subject *subject) {
    struct flag_changes given = {};
    struct flag_changes defaults = {};
    BS_AUTO_ARRAY struct bs_unit_pair *pairs = bs_pair_units(subject->before, subject->after);
    bs_each (pair, pairs) {
        const struct bs_toolchain *before = &pair->before->toolchain;
        const struct bs_toolchain *after = &pair->after->toolchain;
        // A driver derives flags from the given ones, and GCC's and Clang's have few in common.
        if (!count_given_flag_changes(&given, before, after) &&
            knows_command_lines(before, after) && before->compiler == after->compiler)
            count_flag_changes(&defaults, before, after, DEFAULT_FLAGS);
    }
    const struct bs_setup_change lists[] = {
        list_flag_changes("flags", &given, arrlen(pairs)),
        list_flag_changes(default_flags_label, &defaults, arrlen(pairs))};
    bs_each_fixed (change, lists)
        if (change->before || change->after)
            arrput(*changes, *change);
}

struct bs_setup_change *bs_find_setup_changes(const struct bs_subject *subject) {
    static const struct {
        const char *what;
        const char *key;
    } texts[] = {
        {"compiler", "graalvm_version"},
        {"language", "java_version"},
        {"optimization level", "graal_compiler.optimization_level"},
        {"architecture", "graal_compiler.march"},
        {"profile use", "graal_compiler.pgo"},
        {"garbage collector", "garbage_collector"},
    };
    struct bs_setup_change *changes = nullptr;
    bs_each_fixed (text, texts)
        add_if_differs(&changes, text->what, get_general_text(subject->before, text->key),
                       get_general_text(subject->after, text->key));
    add_flags(&changes, subject);
    add_if_differs(&changes, "linker", get_linker(subject->before), get_linker(subject->after));
    add_if_differs(&changes, "machine", get_machine(subject->before), get_machine(subject->after));
    return changes;
}

bs_string_id bs_describe_setup_change(const struct bs_setup_change *change) {
    // The compiler proper may have the same setting without the flag.
    if (change->what == default_flags_label) {
        if (change->before && change->after)
            return bs_format("driver now passes %s by default, and no longer %s", change->after,
                             change->before);
        return change->after ? bs_format("driver now passes %s by default", change->after)
                             : bs_format("driver no longer passes %s by default", change->before);
    }
    if (change->before && change->after)
        return bs_format("%s changed from %s to %s", change->what, change->before, change->after);
    return change->after ? bs_format("%s gained %s", change->what, change->after)
                         : bs_format("%s lost %s", change->what, change->before);
}
