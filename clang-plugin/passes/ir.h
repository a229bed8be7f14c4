// Finds the checks and virtual calls in LLVM IR, and follows them through the optimizer.
//
// A site is known by its debug location, which passes carry along and never act on. In a module
// with no debug info each site gets a synthetic one, and all are removed at the last point.
#pragma once

#include "recorder/recorder.h"

#include <llvm-c/Types.h>

struct bs_ir;

// How long synthetic locations may stay before they would show in the compiler's output.
enum bs_marking : uint8_t {
    BS_MARK_THROUGHOUT,
    BS_MARK_UNTIL_IPA, // the output holds bitcode, whose metadata an inlined mark would change
    BS_MARK_NEVER,     // pseudo-probes go on each call that has a location
};

struct bs_ir_options {
    bool may_call_virtually;
    bool local_bounds;          // that sanitizer's traps have no fixed code
    enum bs_kind type_mismatch; // which of its checks UBSan's handler of that name stands for
    enum bs_marking marking;
    bool is_intermediate; // the output is an LTO object
};

struct bs_ir *bs_create_ir(struct bs_recorder *recorder, struct bs_ir_options options);

// What the AST knows of a site that the IR will have. Give a function's hints in the order in which
// its code is generated. `table_slot` is a virtual call's, and 0 for a check. `method` is a virtual
// method's identifier, or null.
void bs_ir_add_hint(struct bs_ir *ir, const struct bs_site *site, int64_t table_slot,
                    bs_string_id method);

bs_slot bs_ir_get_function(struct bs_ir *ir, LLVMValueRef function);

// BS_AFTER_IPA also counts as BS_BEFORE_OPTIMIZING, since nothing runs between them. A pipeline
// that comes to a point again, as for a fat LTO object, is counted there only once.
void bs_ir_inspect(struct bs_ir *ir, LLVMModuleRef module, enum bs_point point);

bool bs_ir_has_passed(const struct bs_ir *ir, enum bs_point point);

// Looks for calls that have just become direct, before they are inlined and leave no trace.
bool bs_ir_has_virtual_calls(const struct bs_ir *ir);
void bs_ir_rescan(struct bs_ir *ir, LLVMValueRef function);

// After code generation: notes the functions that were emitted, and their stack protectors.
void bs_ir_finish(struct bs_ir *ir, LLVMModuleRef module);

// Removes the synthetic locations if they are due to go. Must run after each point, even one that
// failed.
void bs_ir_restore(struct bs_ir *ir, LLVMModuleRef module, enum bs_point point);
