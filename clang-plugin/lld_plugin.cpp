// The pass plugin that `run` has lld load: each module of its LTO work becomes a unit of the link.
#include "passes/llvm_compat.h"

extern "C" {
#include "recorder/publish.h"
#include "recorder/run_environment.h"
}

#include BS_PASS_PLUGIN_HEADER

#include <atomic>
#include <cstdlib>

namespace {

bs_settings settings;

// ThinLTO's modules end on worker threads, each when the last of its passes is destroyed.
void finish_recording(pipeline *state) {
    static std::atomic<int> modules;
    guarded([state] {
        // At -O0, ThinLTO offers no place to look, and a record would claim that no check is left.
        if (!bs_ir_has_passed(state->ir, BS_AFTER_OPTIMIZING))
            return;
        bs_record_named_time(state->recorder, "(writing the output)", BS_STAGE_WRITE);
        bs_unit unit = bs_recorder_finish(state->recorder);
        const char *image = std::getenv(BS_RUN_IMAGE);
        unit.role = BS_ROLE_LINK_TIME;
        unit.source =
            bs_try_format("%s.lto%d", image ? bs_try_intern_path(image) : "a.out", modules++);

        const bs_product product = {unit.source, nullptr, nullptr, nullptr, nullptr, nullptr};
        bs_publish_unit(&settings, unit, &product);
    });
    delete state;
}

void start_recording(llvm::PassBuilder &builder) {
    pipeline state = {.recorder = nullptr,
                      .ir = nullptr,
                      .generates_code = true,
                      .in_linker = true,
                      .has_debug_info = false,
                      .collects_remarks = settings.collects_remarks,
                      .is_remark_handler_set = false,
                      .has_added_locations = false};
    guarded([&state] {
        bs_recorder *recorder =
            bs_create_recorder(bs_settings_request_timeline(&settings), false, nullptr);
        if (!recorder)
            return;
        bs_toolchain *toolchain = &bs_recorder_get_unit(recorder)->toolchain;
        toolchain->compiler = bs_try_intern("Clang");
        toolchain->version = get_llvm_version();
        state.recorder = recorder;
        state.ir =
            bs_create_ir(recorder, {false, false, BS_NULL_POINTER, BS_MARK_THROUGHOUT, false});
    });
    if (state.ir)
        watch_passes(builder, std::shared_ptr<pipeline>(new pipeline(state), finish_recording));
}

} // namespace

extern "C" [[gnu::visibility("default")]] const char *
buildstats_check_abi(bs_llvm_version host_version) {
    return check_llvm_abi(host_version);
}

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    // lld loads the plugin once for each module, from any thread.
    [[maybe_unused]] static const bool ready = (guarded([] { bs_load_settings(&settings); }), true);
    return {LLVM_PLUGIN_API_VERSION, "buildstats", "1", start_recording};
}
