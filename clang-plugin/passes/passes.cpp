// Times LLVM's middle end. Only the end of each pass is watched, at half the cost of both ends, so
// an analysis counts toward the pass that asked for it.
#include "passes/llvm_compat.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

// llvm::Any knows a type by an address, which must be LLVM's own and not a copy in this module.
extern template struct llvm::Any::TypeId<const llvm::Function *>;
extern template struct llvm::Any::TypeId<const llvm::Loop *>;
extern template struct llvm::Any::TypeId<const llvm::Module *>;
extern template struct llvm::Any::TypeId<const llvm::LazyCallGraph::SCC *>;

namespace {

using llvm::any_cast;

enum action : uint8_t { none, on_loop, resize, rescan };

class pass_timer {
public:
    explicit pass_timer(const shared_pipeline &state) : state(state) {}

    [[gnu::hot]] void pass_ended(llvm::StringRef name, const llvm::Any *unit,
                                 const llvm::PreservedAnalyses &preserved) {
        const llvm::Function *function = unit ? get_function(*unit) : nullptr;
        bs_known_pass *known = bs_pass_cache_get_entry(&known_passes, name.data());
        if (known->address != name.data()) [[unlikely]] {
            register_pass(known, name, unit);
            if (known->address != name.data())
                return;
        }
        // Only a pass over more than one function can delete one, and free its address for reuse.
        if (function != last_function) {
            flush_counters(function);
            last_function = function;
            last_slot = BS_NO_SLOT;
            if (function)
                guarded([&] { last_slot = bs_ir_get_function(state->ir, wrap(function)); });
        }
        const bool changed = !preserved.areAllPreserved();
        bs_record_pass_run(state->recorder, known->slot, last_slot, changed);
        run_count++;
        if (known->action == none) [[likely]]
            return;
        if (known->action == on_loop)
            loop_run_count++;
        else if (known->action == resize && changed)
            flush_counters(function);
        else if (known->action == rescan && changed && unit && bs_ir_has_virtual_calls(state->ir))
            rescan_component(*unit);
    }

private:
    // Charges the runs so far at the size that the function had before them, and measures `next`.
    // A pass over a loop sees a small part of its function, so only its run counts.
    void flush_counters(const llvm::Function *next) {
        bs_backend_counters counters = {};
        counters.values[BS_PASS_RUNS] = run_count;
        counters.values[BS_OPTIMIZER_SIZE] = function_size * (run_count - loop_run_count);
        bs_add_backend_counters(state->recorder, last_slot, &counters);
        run_count = loop_run_count = 0;
        function_size = next ? count_instructions(*next) : 0;
    }

    static action get_action(llvm::StringRef name, const llvm::Any *unit) {
        if (name == "InlinerPass" || name == "CGSCCToFunctionPassAdaptor")
            return rescan;
        if (!unit || any_cast<const llvm::Loop *>(unit))
            return on_loop;
        // These change the size most. The adaptor ends after the passes over loops.
        return name == "FunctionToLoopPassAdaptor" || name == "LoopUnrollPass" ||
                       name == "LoopVectorizePass" || name == "SROAPass"
                   ? resize
                   : none;
    }

    static const llvm::Function *get_function(const llvm::Any &unit) {
        if (const auto *const *function = any_cast<const llvm::Function *>(&unit))
            return *function;
        const auto *const *loop = any_cast<const llvm::Loop *>(&unit);
        return loop ? (*loop)->getHeader()->getParent() : nullptr;
    }

    [[gnu::noinline]] void register_pass(bs_known_pass *known, llvm::StringRef name,
                                         const llvm::Any *unit) {
        const bool within_function = !unit || get_function(*unit);
        guarded([&] {
            if (!std::exchange(started, true))
                bs_record_named_time(state->recorder, "(pipeline set-up)", BS_STAGE_SETUP);
            const bool manages = name.contains("PassManager") || name.contains("PassAdaptor") ||
                                 name == "DevirtSCCRepeatedPass" ||
                                 name == "ModuleInlinerWrapperPass";
            const bool ours = name == "buildstats";
            // Such names spell out a template's arguments.
            const llvm::StringRef shown = manages ? "(pass manager)"
                                          : ours ? "(buildstats)"
                                                 : name.take_until([](char c) { return c == '<'; });
            const bs_stage stage = ours              ? BS_STAGE_OTHER
                                   : within_function ? BS_STAGE_OPTIMIZE
                                                     : BS_STAGE_IPA;
            const action task = get_action(name, unit);
            *known = {static_cast<const void *>(name.bytes_begin()),
                      bs_get_pass_slot(state->recorder,
                                       bs_try_intern_bytes(shown.data(), shown.size()), stage),
                      task, stage};
        });
    }

    [[gnu::noinline]] void rescan_component(const llvm::Any &unit) const {
        const auto *const *component = any_cast<const llvm::LazyCallGraph::SCC *>(&unit);
        if (!component)
            return;
        guarded([&] {
            for (const llvm::LazyCallGraph::Node &node : **component)
                bs_ir_rescan(state->ir, wrap(&node.getFunction()));
        });
    }

    shared_pipeline state;
    bs_pass_cache known_passes{};
    const llvm::Function *last_function = nullptr;
    bs_slot last_slot = BS_NO_SLOT;
    int64_t function_size = 0;
    int64_t run_count = 0;
    int64_t loop_run_count = 0;
    bool started = false;
};

// Required, so that it runs at -O0 too. It changes nothing that another pass can see.
class inspection : public llvm::PassInfoMixin<inspection> {
public:
    inspection(const shared_pipeline &state, bs_point point) : state(state), point(point) {}

    static llvm::StringRef name() {
        return "buildstats";
    }

    static bool isRequired() {
        return true;
    }

    llvm::PreservedAnalyses run(llvm::Module &module,
                                llvm::ModuleAnalysisManager & /*analyses*/) const {
        if (point == BS_AFTER_LOWERING)
            start_remarks(module, state);
        if (point == (state->in_linker ? BS_AFTER_IPA : BS_AFTER_LOWERING))
            guarded([&] { count_lowered_code(module); });
        guarded([&] { bs_ir_inspect(state->ir, wrap(&module), point); });
        bs_ir_restore(state->ir, wrap(&module), point);
        if (point == BS_AFTER_OPTIMIZING)
            finish_remarks(module, state);
        if (point == BS_AFTER_OPTIMIZING && std::exchange(state->generates_code, false))
            watch_backend(module.getContext(), state);
        return llvm::PreservedAnalyses::all();
    }

private:
    void count_lowered_code(llvm::Module &module) const {
        state->has_debug_info =
            !state->has_added_locations && module.getNamedMetadata("llvm.dbg.cu");
        for (llvm::Function &function : module) {
            if (function.isDeclaration())
                continue;
            bs_backend_counters counters = {};
            counters.values[BS_LOWERED_SIZE] = count_instructions(function);
            counters.values[BS_DEBUG_SIZE] =
                state->has_debug_info ? counters.values[BS_LOWERED_SIZE] : 0;
            bs_add_backend_counters(state->recorder, bs_ir_get_function(state->ir, wrap(&function)),
                                    &counters);
        }
    }

    shared_pipeline state;
    bs_point point;
};

// A linker's pipeline has no extension point before its inliner.
void start_remarks_at_first_pass(llvm::PassInstrumentationCallbacks &callbacks,
                                 const shared_pipeline &state) {
    callbacks.registerBeforeNonSkippedPassCallback(
        [state](llvm::StringRef /*name*/, const llvm::Any &unit) {
            if (const auto *const *module = any_cast<const llvm::Module *>(&unit))
                start_remarks(const_cast<llvm::Module &>(**module), state);
        });
}

} // namespace

bs_string_id get_llvm_version() {
    unsigned version[3] = {};
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    return bs_try_format("%u.%u.%u", version[0], version[1], version[2]);
}

[[gnu::hot]] int64_t count_instructions(const llvm::Function &function) {
    size_t count = 0;
    for (const llvm::BasicBlock &block : function)
        count += block.size();
    return static_cast<int64_t>(count);
}

void watch_passes(llvm::PassBuilder &builder, const shared_pipeline &state) {
    llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    auto owned = std::make_unique<pass_timer>(state);
    pass_timer *timer = owned.get();
    callbacks->registerAfterPassCallback([timer](llvm::StringRef name, const llvm::Any &unit,
                                                 const llvm::PreservedAnalyses &preserved) {
        timer->pass_ended(name, &unit, preserved);
    });
    callbacks->registerAfterPassInvalidatedCallback(
        [timer = std::move(owned)](llvm::StringRef name, const llvm::PreservedAnalyses &preserved) {
            timer->pass_ended(name, nullptr, preserved);
        });
    if (state->collects_remarks && state->in_linker)
        start_remarks_at_first_pass(*callbacks, state);

    // Later versions pass the LTO phase as one more argument.
    const auto at = [state](bs_point point) {
        return [state, point](llvm::ModulePassManager &passes, auto... /*level*/) {
            passes.addPass(inspection(state, point));
        };
    };
    if (!state->in_linker) {
        builder.registerPipelineStartEPCallback(at(BS_AFTER_LOWERING));
        builder.registerPipelineEarlySimplificationEPCallback(at(BS_BEFORE_IPA));
    }
    builder.registerOptimizerEarlyEPCallback(at(BS_AFTER_IPA));
    builder.registerOptimizerLastEPCallback(at(BS_AFTER_OPTIMIZING));
    builder.registerFullLinkTimeOptimizationEarlyEPCallback(at(BS_AFTER_IPA));
    builder.registerFullLinkTimeOptimizationLastEPCallback(at(BS_AFTER_OPTIMIZING));
}
