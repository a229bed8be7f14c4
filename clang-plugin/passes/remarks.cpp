// Collects LLVM's optimization remarks, with a diagnostic handler in front of the host's.
#include "passes/llvm_compat.h"
#include "recorder/hidden_member.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>

namespace {

using llvm_remark = llvm::DiagnosticInfoOptimizationBase;

struct diagnostic_location
    : hidden_member<diagnostic_location,
                    llvm::DiagnosticLocation llvm::DiagnosticInfoWithLocationBase::*> {};

} // namespace

template struct reveal<diagnostic_location, &llvm::DiagnosticInfoWithLocationBase::Loc>;

namespace {

bs_string_id intern_text(llvm::StringRef text) {
    return text.empty() ? nullptr : bs_try_intern_bytes(text.data(), text.size());
}

// Empty if the remark has no argument with that key.
llvm::StringRef get_argument(const llvm_remark &remark, llvm::StringRef key) {
    for (const llvm_remark::Argument &argument : remark.getArgs())
        if (argument.Key == key)
            return argument.Val;
    return {};
}

// Translates remarks into the recorder's.
class remark_translator {
public:
    explicit remark_translator(bs_recorder *recorder) : recorder(recorder) {}

    void translate(const llvm_remark &remark) {
        const llvm::StringRef pass = remark.getPassName();
        if (pass == "inline")
            translate_inlining(remark);
        // The analysis of a loop whose pragma forces vectorization has no pass name.
        else if (pass == "loop-vectorize" || pass.empty())
            translate_vectorization(remark);
        else if (pass == "loop-unroll" && remark.isPassed() &&
                 remark.getRemarkName().ends_with("Unrolled"))
            record(remark, BS_UNROLLING, BS_APPLIED, intern_text(remark.getMsg()));
    }

private:
    void translate_inlining(const llvm_remark &remark) {
        const llvm::StringRef name = remark.getRemarkName();
        const llvm::StringRef callee = get_argument(remark, "Callee");
        if (callee.empty() || name == "NoDefinition" || !(remark.isPassed() || remark.isMissed()))
            return;
        llvm::StringRef reason = get_argument(remark, "Reason");
        if (reason.empty() && name == "TooCostly")
            reason = "too costly to inline";
        else if (name == "IncreaseCostInOtherContexts")
            reason = "increases the cost of inlining the caller";
        record(remark, BS_INLINING, remark.isPassed() ? BS_APPLIED : BS_MISSED, intern_text(reason),
               intern_text(callee));
    }

    // The reason for a failure is an analysis remark before it.
    void translate_vectorization(const llvm_remark &remark) {
        const llvm::StringRef name = remark.getRemarkName();
        if (&remark.getFunction() != std::exchange(analyzed_function, &remark.getFunction()))
            pending_reason = nullptr;
        if (name == "AllDisabled" || name.starts_with("Interleaving"))
            return;
        if (!remark.isPassed() && !remark.isMissed()) {
            if (!pending_reason)
                pending_reason = intern_text(remark.getMsg());
            return;
        }
        bs_string_id reason = std::exchange(pending_reason, nullptr);
        if (name == "Vectorized") {
            const llvm::StringRef width = get_argument(remark, "VectorizationFactor");
            record(remark, BS_VECTORIZATION, BS_APPLIED,
                   bs_try_format("vectorization width %s, interleaved count %s",
                                 width.str().c_str(),
                                 get_argument(remark, "InterleaveCount").str().c_str()));
            return;
        }
        if (remark.isMissed() && name != "MissedDetails")
            reason = intern_text(remark.getMsg());
        record(remark, BS_VECTORIZATION, BS_MISSED, reason);
    }

    void record(const llvm_remark &remark, bs_remark_kind kind, bs_remark_outcome outcome,
                bs_string_id reason, bs_string_id callee = nullptr) {
        const llvm::DiagnosticLocation location = remark.getLocation();
        // The synthetic locations of sites (ir.h) have no file.
        const bool has_location = location.isValid() && !location.getRelativePath().empty();
        const bs_remark row = {
            has_location ? get_path(location) : nullptr,
            intern_text(llvm::GlobalValue::dropLLVMManglingEscape(remark.getFunction().getName())),
            callee,
            reason,
            has_location ? static_cast<int32_t>(location.getLine()) : 0,
            has_location ? static_cast<int32_t>(location.getColumn()) : 0,
            kind,
            outcome};
        if (row.function)
            bs_record_remark(recorder, &row);
    }

    bs_string_id get_path(const llvm::DiagnosticLocation &location) {
        const void *key = location.getRelativePath().bytes_begin();
        bs_string_id &path = paths[key];
        if (!path)
            path = bs_try_intern_path(location.getAbsolutePath().c_str());
        return path;
    }

    bs_recorder *recorder;
    llvm::DenseMap<const void *, bs_string_id> paths; // by the address of the name in the metadata
    const llvm::Function *analyzed_function = nullptr;
    bs_string_id pending_reason = nullptr;
};

// Makes passes build their remarks, and gives the host's handler only what it would have had. It
// enables no pass by name, since that would turn on extra analyses.
class remark_handler : public llvm::DiagnosticHandler {
public:
    remark_handler(llvm::LLVMContext &context, const pipeline &state)
        : context(context), translator(state.recorder), original(context.getDiagnosticHandler()),
          applies_filters(state.in_linker), hides_locations(state.has_added_locations) {
        DiagnosticContext = original->DiagnosticContext;
        DiagHandlerCallback = original->DiagHandlerCallback;
        HasErrors = original->HasErrors;
    }

    std::unique_ptr<llvm::DiagnosticHandler> release_original() {
        original->HasErrors |= HasErrors;
        return std::move(original);
    }

    bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
        const bool is_extra = std::exchange(is_building_extra_remark, false);
        const auto *remark = llvm::dyn_cast<llvm_remark>(&info);
        if (!remark)
            return original->handleDiagnostics(info);
        if (info.getSeverity() == llvm::DS_Remark) {
            guarded([&] { translator.translate(*remark); });
            if (is_extra)
                return true;
        }
        if (applies_filters &&
            !(remark->isEnabled() && (!remark->isVerbose() || remark->getHotness())))
            return true;
        // As for the warning that a loop's pragma was not honored.
        if (hides_locations)
            const_cast<llvm_remark &>(*remark).*diagnostic_location::pointer = {};
        return original->handleDiagnostics(info);
    }

    [[nodiscard]] bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
        return original->isAnalysisRemarkEnabled(pass);
    }

    [[nodiscard]] bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
        return original->isMissedOptRemarkEnabled(pass);
    }

    [[nodiscard]] bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
        return original->isPassedOptRemarkEnabled(pass);
    }

    // A pass calls this just before it builds a remark that it would otherwise skip.
    [[nodiscard]] bool isAnyRemarkEnabled() const override {
        is_building_extra_remark =
            !original->isAnyRemarkEnabled() && !context.getLLVMRemarkStreamer();
        return true;
    }

private:
    llvm::LLVMContext &context;
    remark_translator translator;
    std::unique_ptr<llvm::DiagnosticHandler> original;
    bool applies_filters;
    bool hides_locations;
    mutable bool is_building_extra_remark = false;
};

// With locations, Clang gives every loop metadata, whose presence alone keeps SimplifyCFG from
// merging some blocks.
[[maybe_unused]] void remove_location_only_loop_metadata(llvm::Module &module) {
    for (llvm::Function &function : module) {
        for (llvm::BasicBlock &block : function) {
            llvm::Instruction *branch = block.getTerminator();
            const llvm::MDNode *loop = branch->getMetadata(llvm::LLVMContext::MD_loop);
            if (loop && llvm::all_of(llvm::drop_begin(loop->operands()),
                                     [](const llvm::MDOperand &operand) {
                                         return llvm::isa<llvm::DILocation>(operand);
                                     }))
                branch->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
        }
    }
}

} // namespace

void start_remarks(llvm::Module &module, const shared_pipeline &state) {
    if (!std::exchange(state->collects_remarks, false))
        return;
    if constexpr (!BS_IGNORES_LOOP_LOCATIONS)
        if (state->has_added_locations)
            remove_location_only_loop_metadata(module);
    llvm::LLVMContext &context = module.getContext();
    context.setDiagnosticHandler(std::make_unique<remark_handler>(context, *state), false);
    state->is_remark_handler_set = true;
    bs_recorder_get_unit(state->recorder)->has_remarks = true;
}

void finish_remarks(llvm::Module &module, const shared_pipeline &state) {
    if (!std::exchange(state->is_remark_handler_set, false))
        return;
    llvm::LLVMContext &context = module.getContext();
    const std::unique_ptr<llvm::DiagnosticHandler> handler = context.getDiagnosticHandler();
    context.setDiagnosticHandler(static_cast<remark_handler &>(*handler).release_original(),
                                 state->in_linker);
    if (state->has_added_locations)
        llvm::StripDebugInfo(module);
}
