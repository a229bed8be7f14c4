// What the files that inspect IR share.
#pragma once

#include "passes/ir.h"
#include "recorder/error_boundary.h"
#include "util/hash_map.h"

struct bs_hint {
    struct bs_site site;
    bs_string_id method;
};

// One function's sites of one kind, and for virtual calls one slot of the table.
struct bs_hint_group {
    struct bs_hint *hints;
    int32_t in_ir;
    int32_t taken;
};

// By the recorder's slot for the site.
struct bs_tracked_site {
    enum bs_kind kind;
    bs_string_id method;
    bool made_direct;
    LLVMValueRef direct_branch; // the branches that led to the copies last seen so
    LLVMValueRef virtual_branch;
    LLVMValueRef holder; // the function in which it was last seen virtual, and in which walk
    int32_t walk;
};

struct bs_ir {
    struct bs_recorder *recorder;
    struct bs_ir_options options;
    bool passed[BS_POINT_COUNT];
    bool restored; // so no site can be followed any further
    bool any_site;
    bool any_virtual_call;
    LLVMMetadataRef synthetic_scope; // null when the module's own locations serve
    struct bs_hash_map group_positions;
    struct bs_hint_group *groups;
    struct bs_tracked_site *sites;
    struct bs_hash_map by_location;
    struct bs_hash_map may_hold_calls; // functions into which a virtual call can be inlined
    int32_t walk;                      // numbers the walks of single functions
    int32_t unplaced;                  // numbers the sites that have no line
};

// A synthetic location has the site's slot as its line. Its column tells the two instructions
// apart.
enum { BS_ON_CALL = 1, BS_ON_SLOT_LOAD = 2 };

// A check or a virtual call in the IR.
struct bs_occurrence {
    LLVMValueRef call;
    LLVMValueRef carrier; // whose location stands for it: the call, or a branch to a shared trap
    enum bs_kind kind;
    int64_t table_slot;
};

// Makes a site of each of the function's occurrences (an array), as the front end left them.
void bs_track_sites(struct bs_ir *ir, LLVMValueRef function,
                    const struct bs_occurrence *occurrences);

// Makes a site of a check that no known site explains.
bs_slot bs_track_stray(struct bs_ir *ir, bs_slot function, const struct bs_occurrence *occurrence);

bs_slot bs_find_site_at(const struct bs_ir *ir, LLVMMetadataRef location, enum bs_kind kind);

// Each notes what one instruction shows of the virtual calls. The first returns the site of a call
// that is still virtual, or BS_NO_SLOT; the second, whether the call stands for several.
bs_slot bs_follow_indirect_call(struct bs_ir *ir, LLVMValueRef call, LLVMValueRef callee);
bool bs_follow_merged_call(struct bs_ir *ir, LLVMValueRef call);
void bs_follow_direct_call(struct bs_ir *ir, LLVMValueRef call, LLVMValueRef callee);
void bs_follow_unused_load(struct bs_ir *ir, LLVMValueRef load);
void bs_follow_inlining(struct bs_ir *ir, LLVMContextRef context, LLVMMetadataRef location);
