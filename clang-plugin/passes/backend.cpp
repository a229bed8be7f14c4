// Times LLVM's back end, whose pass manager has no callbacks. Before its first function it asks the
// diagnostic handler about size remarks, with itself on the crash-report stack. From there we reach
// its lists of passes, and put a marker after each. This leans on internals, which is one reason
// that each major version has its own adapter.
#include "passes/llvm_compat.h"
#include "passes/object_stream.h"
#include "recorder/hidden_member.hpp"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>

#include <cstring>
#include <vector>

namespace {

struct entry_pass : hidden_member<entry_pass, llvm::Pass * llvm::PassManagerPrettyStackEntry::*> {};
struct manager_passes
    : hidden_member<manager_passes, llvm::SmallVector<llvm::Pass *, 16> llvm::PMDataManager::*> {};

} // namespace

template struct reveal<entry_pass, &llvm::PassManagerPrettyStackEntry::P>;
template struct reveal<manager_passes, &llvm::PMDataManager::PassVector>;

namespace {

// Null unless a legacy pass is what this thread is running.
llvm::Pass *get_running_pass() {
    const auto *innermost =
        static_cast<const llvm::PassManagerPrettyStackEntry *>(llvm::SavePrettyStackState());
    const llvm::PassManagerPrettyStackEntry sample(nullptr);
    // There is no RTTI to ask, but an object starts with the address of its class's virtual table.
    const bool same_class =
        innermost && std::memcmp(static_cast<const void *>(innermost),
                                 static_cast<const void *>(&sample), sizeof(void *)) == 0;
    return same_class ? innermost->*entry_pass::pointer : nullptr;
}

template <typename Base> class marker : public Base {
public:
    marker(llvm::PMDataManager &manager, const shared_pipeline &state) : Base(id), state(state) {
        this->setResolver(new llvm::AnalysisResolver(manager));
    }

    void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }

    [[nodiscard]] llvm::StringRef getPassName() const override {
        return "buildstats";
    }

protected:
    static inline char id;
    shared_pipeline state;
};

// For null, and for a manager of other passes, the row of the time between passes.
bs_slot get_slot(const pipeline &state, const llvm::Pass *pass) {
    const llvm::StringRef name = pass && !pass->getPassName().ends_with("Function Pass Manager")
                                     ? pass->getPassName()
                                     : "(pass manager)";
    bs_slot slot = 0;
    guarded([&] {
        slot = bs_get_pass_slot(state.recorder, bs_try_intern_bytes(name.data(), name.size()),
                                BS_STAGE_CODEGEN);
    });
    return slot;
}

// Stands in a manager's list before the first pass and after each. The manager looks every entry up
// in several tables, so one object in all of those places costs far less than one for each.
class function_marker : public marker<llvm::FunctionPass> {
public:
    function_marker(llvm::PMDataManager &manager, const shared_pipeline &state)
        : marker(manager, state), list(manager.*manager_passes::pointer),
          slots{get_slot(*state, nullptr)} {
        llvm::SmallVector<llvm::Pass *, 16> marked = {this};
        for (llvm::Pass *pass : list) {
            marked.append({pass, this});
            slots.push_back(get_slot(*state, pass));
        }
        list = std::move(marked);
    }

    // The manager would delete this object once for each place.
    void leave_list() {
        llvm::erase(list, this);
    }

    [[nodiscard]] llvm::ArrayRef<llvm::Pass *> get_passes() const {
        return list;
    }

    [[gnu::hot]] bool runOnFunction(llvm::Function &code) override {
        if (next) {
            bs_record_pass_run(state->recorder, slots[next], function, BS_UNAVAILABLE);
        } else {
            guarded([&] { function = bs_ir_get_function(state->ir, wrap(&code)); });
            bs_record_time(state->recorder, slots[0], BS_NO_SLOT);
            count_work(code);
        }
        next = next + 1 < slots.size() ? next + 1 : 0;
        return false;
    }

private:
    void count_work(const llvm::Function &code) const {
        const int64_t size = count_instructions(code);
        bs_backend_counters counters = {};
        counters.values[BS_PASS_RUNS] = static_cast<int64_t>(slots.size()) - 1;
        counters.values[BS_CODEGEN_SIZE] = size * counters.values[BS_PASS_RUNS];
        counters.values[BS_DEBUG_SIZE] = state->has_debug_info ? size : 0;
        bs_add_backend_counters(state->recorder, function, &counters);
    }

    llvm::SmallVector<llvm::Pass *, 16> &list;
    std::vector<bs_slot> slots;
    size_t next = 0;
    bs_slot function = BS_NO_SLOT;
};

// Follows a module pass, and owns the marker inside it if that is a manager of function passes.
class module_marker : public marker<llvm::ModulePass> {
public:
    module_marker(llvm::PMDataManager &manager, const shared_pipeline &state, llvm::Pass &pass)
        : marker(manager, state), ended(get_slot(*state, &pass)) {
        llvm::PMDataManager *nested = pass.getAsPMDataManager();
        if (nested && nested->getPassManagerType() == llvm::PMT_FunctionPassManager)
            inner = std::make_unique<function_marker>(*nested, state);
    }

    // The object is written after the last pass has run, and its stream outlives the passes.
    ~module_marker() override {
        if (object_stream)
            save_object(*object_stream);
    }

    bool runOnModule(llvm::Module & /*module*/) override {
        if (inner)
            inner->leave_list();
        if (inner && state->in_linker)
            object_stream = find_object_stream(inner->get_passes());
        bs_record_pass_run(state->recorder, ended, BS_NO_SLOT, BS_UNAVAILABLE);
        return false;
    }

private:
    bs_slot ended;
    std::unique_ptr<function_marker> inner;
    llvm::raw_svector_ostream *object_stream = nullptr;
};

struct last_marker : marker<llvm::ModulePass> {
    using marker::marker;

    bool runOnModule(llvm::Module &module) override {
        guarded([&] { bs_ir_finish(state->ir, wrap(&module)); });
        return false;
    }
};

// The module manager is in the middle of its list, so only what follows `running` may move.
void mark_passes(llvm::Pass &running, const shared_pipeline &state) {
    guarded([&] { bs_record_named_time(state->recorder, "(back-end set-up)", BS_STAGE_CODEGEN); });
    if (bs_is_recording_disabled())
        return;
    llvm::PMDataManager &manager = running.getResolver()->getPMDataManager();
    llvm::SmallVector<llvm::Pass *, 16> marked;
    bool reached = false;
    for (llvm::Pass *pass : manager.*manager_passes::pointer) {
        marked.push_back(pass);
        reached |= pass == &running;
        if (reached)
            marked.push_back(new module_marker(manager, state, *pass));
    }
    marked.push_back(new last_marker(manager, state));
    manager.*manager_passes::pointer = std::move(marked);
}

// Stands in for the context's handler until the back end starts, and then puts it back.
class lookout : public llvm::DiagnosticHandler {
public:
    lookout(llvm::LLVMContext &context, const shared_pipeline &state)
        : context(context), state(state), original(context.getDiagnosticHandler()) {
        DiagnosticContext = original->DiagnosticContext;
        DiagHandlerCallback = original->DiagHandlerCallback;
        HasErrors = original->HasErrors;
    }

    bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
        return original->handleDiagnostics(info);
    }

    [[nodiscard]] bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
        const bool enabled = original->isAnalysisRemarkEnabled(pass);
        llvm::Pass *running = pass == "size-info" ? get_running_pass() : nullptr;
        const llvm::PMDataManager *manager = running ? running->getAsPMDataManager() : nullptr;
        if (manager && manager->getPassManagerType() == llvm::PMT_FunctionPassManager &&
            running->getResolver()) {
            mark_passes(*running, state);
            suspend_tracking();
        }
        return enabled;
    }

    [[nodiscard]] bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
        return original->isMissedOptRemarkEnabled(pass);
    }

    [[nodiscard]] bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
        return original->isPassedOptRemarkEnabled(pass);
    }

    [[nodiscard]] bool isAnyRemarkEnabled() const override {
        return original->isAnyRemarkEnabled();
    }

private:
    // This object is still executing, so it is freed only when the next one steps aside.
    void suspend_tracking() const {
        static thread_local llvm::DiagnosticHandler *retired;
        original->HasErrors |= HasErrors;
        delete std::exchange(retired, context.getDiagnosticHandler().release());
        context.setDiagnosticHandler(std::move(original), state->in_linker);
        state.reset();
    }

    llvm::LLVMContext &context;
    mutable shared_pipeline state;
    mutable std::unique_ptr<llvm::DiagnosticHandler> original;
};

} // namespace

// Setting a handler also sets whether remarks are filtered first, which lld does and Clang does
// not.
void watch_backend(llvm::LLVMContext &context, const shared_pipeline &state) {
    if (!bs_is_recording_disabled())
        context.setDiagnosticHandler(std::make_unique<lookout>(context, state), state->in_linker);
}
