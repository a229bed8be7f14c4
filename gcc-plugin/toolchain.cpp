// Reads the compiler's command line.
#include "adapter.h"

extern "C" {
#include "recorder/flags.h"
}

void describe_toolchain(bs_toolchain *toolchain) {
    toolchain->compiler = bs_try_intern("GCC");
    toolchain->version = bs_try_intern(basever);
    toolchain->target = bs_try_intern(BS_GCC_TARGET);
    // As "GNU C++20".
    toolchain->standard =
        in_lto_p ? nullptr
                 : bs_try_intern(lang_hooks.name +
                                 (startswith(lang_hooks.name, "GNU ") ? strlen("GNU ") : 0));
    toolchain->optimization = bs_try_intern("0");
    for (unsigned i = 1; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index >= N_OPTS || option.canonical_option_num_elements != 1)
            continue;
        const char *flag = option.canonical_option[0];
        if (startswith(flag, "-O"))
            toolchain->optimization = bs_try_intern(flag[2] ? flag + 2 : "1");
        else if (startswith(flag, "-march="))
            toolchain->march = bs_try_intern(flag + strlen("-march="));
        bs_note_flag(toolchain, flag);
    }
    // At link time, the driver's command line is lto-wrapper's.
    if (!in_lto_p)
        bs_note_given_flags(toolchain, false);
    if (flag_branch_probabilities || flag_auto_profile)
        toolchain->pgo = bs_try_intern("user-provided");
    else if (profile_arc_flag && flag_profile_values)
        toolchain->pgo = bs_try_intern("instrument");
}

void note_instrumented_kinds() {
    const auto sanitizes = [](uint64_t checks) { return (flag_sanitize & checks) != 0; };
    const auto is_defined = [](const char *macro) {
        return is_c_family() &&
               cpp_defined(parse_in, reinterpret_cast<const unsigned char *>(macro),
                           static_cast<int>(strlen(macro)));
    };
    const bs_check_options options = {
        .c_family = is_c_family(),
        .cxx = is_cxx(),
        .null = sanitizes(SANITIZE_NULL | SANITIZE_NONNULL_ATTRIBUTE |
                          SANITIZE_RETURNS_NONNULL_ATTRIBUTE),
        .bounds = sanitizes(SANITIZE_BOUNDS | SANITIZE_OBJECT_SIZE),
        .alignment = sanitizes(SANITIZE_ALIGNMENT),
        .division = sanitizes(SANITIZE_DIVIDE),
        .overflow = sanitizes(SANITIZE_SI_OVERFLOW) || flag_trapv,
        .shift = sanitizes(SANITIZE_SHIFT),
        .pointer_overflow = sanitizes(SANITIZE_POINTER_OVERFLOW),
        .array_size = sanitizes(SANITIZE_VLA),
        .stack_protector = flag_stack_protect > 0,
        .fortify = is_defined("_FORTIFY_SOURCE") && is_defined("__OPTIMIZE__"),
        .no_assertions = is_defined("NDEBUG"),
        .library_assertions = is_defined("_GLIBCXX_ASSERTIONS"),
    };
    bs_mark_checks_enabled(recorder, &options);
    // Says that virtual calls were followed through the link, even if none was left.
    if (in_lto_p)
        bs_mark_kind_instrumented(recorder, BS_VIRTUAL_CALL);
}

// GCC copies its options into debug info and LTO objects, and would copy ours.
void hide_plugin_options() {
    const std::span options(save_decoded_options, save_decoded_options_count);
    bool other_plugin = false;
    for (cl_decoded_option &option : options) {
        const bool loads_us =
            option.opt_index == OPT_fplugin_ && startswith(lbasename(option.arg), "buildstats");
        if (loads_us ||
            (option.opt_index == OPT_fplugin_arg_ && startswith(option.arg, "buildstats-")))
            option.opt_index = OPT_SPECIAL_ignore;
        other_plugin |= option.opt_index == OPT_fplugin_;
    }
    // The driver adds this one for any plugin.
    for (cl_decoded_option &option : options)
        if (option.opt_index == OPT_iplugindir_ && !other_plugin)
            option.opt_index = OPT_SPECIAL_ignore;
}
