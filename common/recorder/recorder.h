// What an adapter calls while a compiler works. One recorder serves one unit on one thread.
// No call fails or unwinds. Once recording is disabled (error_boundary.h), those that allocate do
// nothing, and return what the others accept: null, 0 or BS_NO_SLOT.
#pragma once

#include "model/model.h"

#include <time.h>

struct bs_recorder;

// A row of the unit's passes, functions or sites.
typedef int32_t bs_slot;
enum { BS_NO_SLOT = -1 };

// Returns nanoseconds, as clock_gettime measures them.
typedef int64_t bs_clock(clockid_t clock);

// Starts the clock. With `whole_process`, the time that the process has used so far counts as
// start-up; without, the unit is one thread's work from now on. `threshold_us` is the shortest
// span for the timeline, or unavailable for no timeline. `read_clock` is null but in tests.
struct bs_recorder *bs_create_recorder(int64_t threshold_us, bool whole_process,
                                       bs_clock *read_clock);

// Borrowed, for the facts that an adapter fills in directly.
struct bs_unit *bs_recorder_get_unit(struct bs_recorder *recorder);

// Stops the clock and frees the recorder. The caller owns the unit.
struct bs_unit bs_recorder_finish(struct bs_recorder *recorder);

// Work

// What the compiler has counted so far, by enum bs_frontend_counter. The counters may wrap around.
// As a vector, each sum or difference is one instruction. The last element is the recorder's.
typedef uint32_t bs_frontend_counters [[gnu::vector_size(16)]];
enum { BS_FRONTEND_MEMORY_SHIFT = 4 }; // memory is in units of 16 bytes

// A size is in instructions. The recorder sets BS_DEBUG_INPUT.
struct bs_backend_counters {
    int64_t values[BS_BACKEND_COUNTER_COUNT];
};

// Once the unit has its toolchain. The front end's counters count from `counters`.
void bs_start_counting(struct bs_recorder *recorder, bs_frontend_counters counters);

// `function` may be BS_NO_SLOT.
void bs_add_backend_counters(struct bs_recorder *recorder, bs_slot function,
                             const struct bs_backend_counters *counters);

// Passes

// Finds or adds the row. Instances of a pass that share a name and a stage share it.
bs_slot bs_get_pass_slot(struct bs_recorder *recorder, bs_string_id name, enum bs_stage stage);

// Each charges the time since the last event, and never allocates or fails. The first also counts
// a run; `changed` is 0, 1 or unavailable. `function` may be BS_NO_SLOT.
void bs_record_pass_run(struct bs_recorder *recorder, bs_slot pass, bs_slot function, int changed);
void bs_record_time(struct bs_recorder *recorder, bs_slot pass, bs_slot function);

// As bs_record_time, for rare events.
void bs_record_named_time(struct bs_recorder *recorder, const char *name, enum bs_stage stage);

// Charges the time since the last event to the compiler's garbage collector.
void bs_record_collection(struct bs_recorder *recorder, enum bs_stage stage);

// Functions, types and fields

// Finds or adds the function that the adapter knows by `key`.
bs_slot bs_get_function_slot(struct bs_recorder *recorder, uint64_t key);

// Borrowed until the next function is added. The adapter sets its name and flags.
struct bs_function *bs_get_function_at(struct bs_recorder *recorder, bs_slot function);

// `identity` is the same in every unit that uses the type or field.
void bs_mark_type_used(struct bs_recorder *recorder, uint64_t identity);
void bs_mark_field_used(struct bs_recorder *recorder, uint64_t identity);

// A polymorphic class that cannot be final, since it is abstract or derived from.
void bs_mark_base_class(struct bs_recorder *recorder, bs_string_id name);

// For an LTO object: a local function or variable that it defines.
void bs_add_local_symbol(struct bs_recorder *recorder, bs_string_id symbol);
// For link-time work: a local symbol that it emits. `source` is its unit's and `file` defines it;
// either may be null.
void bs_add_symbol_origin(struct bs_recorder *recorder, bs_string_id symbol, bs_string_id source,
                          bs_string_id file);

// The front end

// Charges the time and the work since the last sample to the current header and the innermost
// template.
void bs_frontend_sample(struct bs_recorder *recorder, bool preprocessing,
                        bs_frontend_counters counters);

// Charges the time alone, at an event that another compile of the source may lack.
void bs_frontend_charge_time(struct bs_recorder *recorder, bool preprocessing);

// Inclusions are numbered as they are entered; the source file is 0. None of these takes a sample.
// A record keeps the small headers that are not the system's, since one of them may be the next to
// grow.
int32_t bs_header_enter(struct bs_recorder *recorder, const char *path, bool is_system);
int32_t bs_header_leave(struct bs_recorder *recorder); // returns the includer
void bs_header_resume(struct bs_recorder *recorder, int32_t inclusion);

// An #include in the current inclusion, before the file is entered, if it is. `path` is escaped
// (bs_escape_path), and `line` is 0 for the command line.
void bs_note_directive(struct bs_recorder *recorder, int32_t line, bs_string_id path);

// `entity` is the compiler's own object, which a bs_namer turns into text. `location` is its own
// value for the outermost point of instantiation, which a bs_locator resolves. Neither takes a
// sample.
void bs_template_enter(struct bs_recorder *recorder, uint64_t instance, uint64_t set,
                       const void *entity, uint64_t location);
void bs_template_leave(struct bs_recorder *recorder);

// Where they are not needed, any word may stand for a template's arguments.
typedef bs_string_id bs_namer(const void *entity, bool needs_arguments);

struct bs_source_line {
    bs_string_id path; // escaped, or null
    int32_t line;
};
typedef struct bs_source_line bs_locator(uint64_t location);

// For a compiler that may free an entity later: names the open instances that may be kept.
void bs_name_open_templates(struct bs_recorder *recorder, bs_namer *namer);

// Keeps the costly headers and templates. `namer` is null if bs_name_open_templates did the naming.
void bs_frontend_end(struct bs_recorder *recorder, bs_namer *namer, bs_locator *locator);

// Checks and virtual calls

// The options that decide which kinds of check a unit can have, so that a count of 0 means
// something.
struct bs_check_options {
    bool c_family, cxx;
    bool null, bounds, alignment, division, overflow, shift, pointer_overflow,
        array_size; // sanitizers
    bool stack_protector, fortify, no_assertions, library_assertions;
};

void bs_mark_checks_enabled(struct bs_recorder *recorder, const struct bs_check_options *options);
void bs_mark_kind_instrumented(struct bs_recorder *recorder, enum bs_kind kind);

void bs_check_alive(struct bs_recorder *recorder, bs_slot function, enum bs_kind kind,
                    enum bs_point point, int count);

// Finds or adds the site. `origin` is the adapter's key for the function that the site is written
// in, which inlined copies must lead back to.
bs_slot bs_get_site_slot(struct bs_recorder *recorder, uint64_t origin, const struct bs_site *site);
bs_slot bs_site_find(const struct bs_recorder *recorder, uint64_t origin, enum bs_kind kind,
                     int32_t line, int32_t column);

enum bs_evidence : uint8_t {
    BS_SEEN_BOUND = 1,   // direct as the front end left it
    BS_SEEN_DIRECT = 2,  // some copy became direct
    BS_SEEN_GUARDED = 4, // some copy became direct behind a test
    BS_SEEN_ALIVE = 8,   // some copy is still a check, or virtual, at the last point
};

// Ignores BS_NO_SLOT.
void bs_mark_site_seen(struct bs_recorder *recorder, bs_slot site, enum bs_evidence evidence);

// Remarks

// Adds the remark, or merges it with an earlier one on the same loop or call. `remark->file` is as
// the compiler spells it, `function` and `callee` are symbols that may have a clone's suffix, and
// `reason` is the compiler's message.
void bs_record_remark(struct bs_recorder *recorder, const struct bs_remark *remark);
