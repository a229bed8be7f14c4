// The adapter's life in one GCC process: start, one unit, finish.
#include "adapter.h"

extern "C" {
#include "loader/host.h"
[[gnu::visibility("default")]] bs_gcc_entry buildstats_start_in_gcc;
}

bs_recorder *recorder;

namespace {

bs_settings settings;

void start_unit() {
    // These print the statistics of GCC's identifier table, which count our look-ups too.
    if (mem_report || mem_report_wpa || pre_ipa_mem_report || post_ipa_mem_report) {
        bs_disable_recording("recording would change the figures that -fmem-report prints");
        return;
    }
    recorder = bs_create_recorder(bs_settings_request_timeline(&settings), true, nullptr);
    if (!recorder || !plan_output(&settings) || bs_is_recording_disabled()) {
        recorder = nullptr;
        return;
    }
    describe_toolchain(&bs_recorder_get_unit(recorder)->toolchain);
    watch_frontend();
    watch_passes();
    if (settings.collects_remarks)
        watch_remarks();
}

void on_unit_start(void * /*event*/, void * /*context*/) {
    guarded(start_unit);
}

void on_finish(void * /*event*/, void * /*context*/) {
    // -Werror fails a compile without an error being seen.
    if (recorder && !seen_error() && !werrorcount) {
        guarded([] {
            end_passes();
            publish_record(&settings, bs_recorder_finish(recorder));
        });
    }
    release_output();
}

void attach_adapter() {
    // Distributions patch options in, which moves the fields that this adapter was compiled for.
    if (cl_options_count != N_OPTS) {
        bs_request_adapter("this GCC %s is not the build that the adapter was made for", basever);
        return;
    }
    bs_load_settings(&settings);
    if (bs_is_recording_disabled())
        return;
    // Without -fplugin nothing has set this, and GCC would raise no event.
    flag_plugin_added = true;
    register_callback_for(PLUGIN_START_UNIT, on_unit_start);
    register_callback_for(PLUGIN_FINISH, on_finish);
}

} // namespace

void register_callback_for(plugin_event event, plugin_callback_func callback) {
    register_callback("buildstats", event, callback, nullptr);
}

void buildstats_start_in_gcc(bool standalone, int count, const char *const *arguments) {
    static bool attached;
    if (standalone && cl_options_count == N_OPTS)
        hide_plugin_options();
    guarded([&] {
        if (!attached)
            attach_adapter();
        attached = true;
        settings.standalone |= standalone;
        for (const char *const *pair = arguments; count-- > 0; pair += 2)
            bs_settings_apply(&settings, pair[0], pair[1]);
    });
}
