// Recognises checks and virtual calls by the shape of their IR.
#pragma once

#include "model/model.h"

#include <llvm-c/Types.h>

// The slot of the virtual table that `load` reads, or -1. Holds until the optimizer reshapes it.
int64_t bs_get_table_slot(LLVMValueRef load);

// Whether a call through `load` passes the object whose table that reads, as a method call does.
bool bs_passes_own_object(LLVMValueRef call, LLVMValueRef load);

// `is_trap` says that the call is a trap, whose block several checks may share.
enum bs_kind bs_check_of_call(LLVMValueRef call, LLVMValueRef callee, bool *is_trap);

// One of the branches to the instruction's block, or null.
LLVMValueRef bs_find_branch_to(LLVMValueRef instruction);

// Whether the overflow check that ends in `branch` works on more than 32 bits.
bool bs_checks_wide_integer(LLVMValueRef branch);

// Fills in the place that a call to a UBSan handler carries in its data, if it has one.
bool bs_read_handler_location(LLVMValueRef call, struct bs_site *site);

// Fills in the place of a debug location.
void bs_read_debug_location(LLVMMetadataRef location, struct bs_site *site);

// The identifier of the function that a debug scope lies in; not NUL-terminated.
const char *bs_get_scope_function(LLVMContextRef context, LLVMMetadataRef scope, unsigned *length);
