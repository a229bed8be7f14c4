// Reads the signs that a virtual call has become direct, or has not.
#include "passes/ir_state.h"

#include "passes/shapes.h"
#include "util/array.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

static bs_slot get_virtual_site(const struct bs_ir *ir, LLVMValueRef value) {
    return LLVMIsAInstruction(value)
               ? bs_find_site_at(ir, LLVMInstructionGetDebugLoc(value), BS_VIRTUAL_CALL)
               : BS_NO_SLOT;
}

static LLVMValueRef get_function(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

// A method that was made direct and inlined hands the call's synthetic location to all of its code.
static bool get_inherited_location(const struct bs_ir *ir, LLVMValueRef instruction) {
    LLVMMetadataRef location =
        ir->synthetic_scope ? LLVMInstructionGetDebugLoc(instruction) : nullptr;
    return location && LLVMDILocationGetColumn(location) == BS_ON_CALL;
}

// A guard is one branch that picks between the direct and the virtual form.
static void note_guard(struct bs_ir *ir, bs_slot site) {
    if (ir->sites[site].direct_branch &&
        ir->sites[site].direct_branch == ir->sites[site].virtual_branch &&
        ir->sites[site].walk == ir->walk)
        bs_mark_site_seen(ir->recorder, site, BS_SEEN_GUARDED);
}

bs_slot bs_follow_indirect_call(struct bs_ir *ir, LLVMValueRef call, LLVMValueRef callee) {
    if (!LLVMIsAInstruction(callee) ||
        (LLVMIsALoadInst(callee) && get_inherited_location(ir, callee)))
        return BS_NO_SLOT;
    bs_slot site = get_virtual_site(ir, call);
    if (site != BS_NO_SLOT) {
        ir->sites[site].virtual_branch = bs_find_branch_to(call);
        ir->sites[site].holder = get_function(call);
        ir->sites[site].walk = ir->walk;
        note_guard(ir, site);
        return site;
    }
    // Merged calls lose their locations, but the loads that feed them often keep theirs.
    site = get_virtual_site(ir, callee);
    for (unsigned i = 0; LLVMIsAPHINode(callee) && i < LLVMCountIncoming(callee); i++) {
        const bs_slot merged = get_virtual_site(ir, LLVMGetIncomingValue(callee, i));
        bs_mark_site_seen(ir->recorder, merged, BS_SEEN_ALIVE);
        site = merged != BS_NO_SLOT ? merged : site;
    }
    return site;
}

// Calls that the optimizer sinks into one get line 0. They are the function's sites that have just
// gone missing, so this must be asked after the rest of the walk.
bool bs_follow_merged_call(struct bs_ir *ir, LLVMValueRef call) {
    bool explained = false;
    bs_each (site, ir->sites) {
        if (site->holder == get_function(call) && site->walk != ir->walk && !site->made_direct) {
            bs_mark_site_seen(ir->recorder, (bs_slot)(site - ir->sites), BS_SEEN_ALIVE);
            explained = true;
        }
    }
    return explained;
}

// All the calls in a macro share one real location, so the callee must also have the method's name.
static bool may_be_method(const struct bs_ir *ir, bs_slot site, const char *name, size_t length) {
    const bs_string_id method = ir->sites[site].method;
    return ir->synthetic_scope || (method && memmem(name, length, method, strlen(method)));
}

void bs_follow_direct_call(struct bs_ir *ir, LLVMValueRef call, LLVMValueRef callee) {
    const bs_slot site = get_virtual_site(ir, call);
    if (site == BS_NO_SLOT || LLVMGetIntrinsicID(callee))
        return;
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    const bs_string_id method = ir->sites[site].method;
    const bool is_destructor =
        method && *method == '~' && length > 4 && strstr(name + length - 4, "D");
    if (is_destructor || may_be_method(ir, site, name, length)) {
        bs_mark_site_seen(ir->recorder, site, BS_SEEN_DIRECT);
        ir->sites[site].made_direct = true;
        ir->sites[site].direct_branch = bs_find_branch_to(call);
        note_guard(ir, site);
        // Its work is done, and the inliner would rebuild the metadata of the callee's loops for
        // it.
        if (ir->synthetic_scope)
            LLVMInstructionSetDebugLoc(call, nullptr);
    }
}

// The inliner can make a call direct and inline it in one step, which leaves its load unused.
void bs_follow_unused_load(struct bs_ir *ir, LLVMValueRef load) {
    const bs_slot site = get_virtual_site(ir, load);
    if (site == BS_NO_SLOT || get_inherited_location(ir, load))
        return;
    LLVMValueRef address = LLVMGetOperand(load, 0);
    if (ir->synthetic_scope || LLVMIsALoadInst(address) || bs_get_table_slot(load) >= 0)
        bs_mark_site_seen(ir->recorder, site, BS_SEEN_DIRECT);
}

void bs_follow_inlining(struct bs_ir *ir, LLVMContextRef context, LLVMMetadataRef location) {
    for (LLVMMetadataRef caller = nullptr; (caller = LLVMDILocationGetInlinedAt(location));
         location = caller) {
        const bs_slot site = bs_find_site_at(ir, caller, BS_VIRTUAL_CALL);
        if (site == BS_NO_SLOT)
            continue;
        unsigned length = 0;
        const char *name =
            bs_get_scope_function(context, LLVMDILocationGetScope(location), &length);
        if (may_be_method(ir, site, name, length))
            bs_mark_site_seen(ir->recorder, site, BS_SEEN_DIRECT);
    }
}
