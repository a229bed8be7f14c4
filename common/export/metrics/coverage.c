#include "export/metrics/coverage.h"

#include "util/array.h"
#include "util/hash_map.h"
#include "util/path.h"

#include <string.h>

#define REBUILD_REMEDY "rebuild them under `buildstats run`"
#define CACHE_REMEDY                                                                     \
    "with ccache, set BUILDSTATS_EMBED=1; with sccache or icecream, add the flags from " \
    "`buildstats flags --embed`"
#define ADAPTER_REMEDY                                                                \
    "build the compiler's adapter as `buildstats doctor` says, or check sizes alone " \
    "with --limit 'memory.flash_bytes<=+2%'"

struct bs_coverage_gap bs_make_unique_gap(const struct bs_scope *scope, const char *reason,
                                          const char *remedy) {
    const struct bs_report *report = scope->report;
    const uint64_t build =
        report->run ? (uint64_t)bs_get_string_digest(report->run) : bs_pointer_key(report);
    return (struct bs_coverage_gap){bs_combine_keys(build, 0) | 1U, reason, remedy};
}

static const struct bs_unrecorded_step *find_unrecorded_compile(const struct bs_report *report) {
    bs_each (step, report->unrecorded_steps)
        if (step->kind == BS_STEP_COMPILE)
            return step;
    return nullptr;
}

static struct bs_coverage_gap find_count_gap(const struct bs_scope *scope) {
    bs_each (link, scope->links)
        if ((*link)->input_matching == BS_UNMATCHED &&
            bs_find_unrecorded_link(scope->report, (*link)->path))
            return bs_make_unique_gap(scope, "an image has changed since its link was recorded",
                                      "link it again under `buildstats run`; to check the build as "
                                      "it was recorded, name its "
                                      "build.buildstats.json");
    const struct bs_unrecorded_step *compile = find_unrecorded_compile(scope->report);
    const bool is_whole_build = !scope->image && !scope->pool;
    if (compile && (arrlen(scope->missing) || is_whole_build))
        return bs_make_unique_gap(scope,
                                  bs_format("compiles went unrecorded (%s)", compile->reason),
                                  compile->path ? CACHE_REMEDY : ADAPTER_REMEDY);
    struct bs_coverage_gap gap = {0, "some linked objects have no record",
                                  REBUILD_REMEDY "; " CACHE_REMEDY};
    bs_each (input, scope->missing) {
        // Redaction renumbers the digests.
        if ((*input)->digest < 0 || scope->report->redacted)
            return bs_make_unique_gap(scope, gap.reason, gap.remedy);
        gap.key += bs_combine_keys((uint64_t)(*input)->digest, 0);
    }
    return gap;
}

// Two sources can give one object, as when only an include differs. So an object that the build
// wrote without a recorded compile proves nothing about the front end, even if it is unchanged.
static struct bs_coverage_gap find_total_gap(const struct bs_scope *scope,
                                             struct bs_coverage_gap counts) {
    bs_each (input, scope->missing)
        if ((*input)->is_fresh)
            return bs_make_unique_gap(scope, counts.reason, counts.remedy);
    bs_each (unit, scope->units)
        if ((*unit)->is_unconfirmed)
            return bs_make_unique_gap(scope, "an object was written again with no recorded compile",
                                      CACHE_REMEDY);
    return counts;
}

// By the file's name alone, since two builds seldom share a directory.
static struct bs_coverage_gap find_reuse_gap(const struct bs_scope *scope) {
    struct bs_coverage_gap gap = {0, "this run did not compile every object", "make a clean build"};
    const struct bs_unit **const lists[] = {scope->units, scope->basic_units};
    bs_each_fixed (list, lists)
        bs_each (unit, *list)
            if ((*unit)->is_reused)
                gap.key += (uint64_t)bs_get_string_digest(
                               bs_intern(bs_path_get_file_name((*unit)->object.path))) +
                           1;
    return gap;
}

bool bs_knows_every_unit(const struct bs_scope *scope) {
    bs_each (input, scope->missing)
        if (!(*input)->basic_unit.ordinal)
            return false;
    return arrlen(scope->units) || arrlen(scope->basic_units);
}

static struct bs_coverage_gap find_time_gap(const struct bs_scope *scope,
                                            struct bs_coverage_gap counts) {
    if (!scope->image && scope->report->replaced_steps > 0)
        return bs_make_unique_gap(scope, "some outputs were built more than once in this run",
                                  "give each compile and link an output of its own");
    bs_each (link, scope->links)
        if (!(*link)->is_reused && (*link)->process.wall_us >= 0 && (*link)->process.cpu_us < 0)
            return bs_make_unique_gap(scope, "a linker went on in the background",
                                      "link without --separate-debug-file");
    struct bs_coverage_gap gap = find_reuse_gap(scope);
    gap.key += counts.key;
    return gap;
}

static bool has_flag(const struct bs_unit *unit, const char *flag) {
    return unit->toolchain.flags && strstr(unit->toolchain.flags, flag);
}

struct lto_modules {
    ptrdiff_t thin_count;
    bool has_combined_module; // of the objects for full LTO
};

// Follows partial links, to a depth of `depth`.
static void add_lto_objects(const struct bs_report *report, const struct bs_image *image, int depth,
                            struct bs_hash_map *objects, struct lto_modules *modules) {
    bs_each (input, depth ? image->inputs : nullptr) {
        const struct bs_unit *unit = bs_get_input_unit(report, input);
        const struct bs_image *partial_link = bs_get_partial_link(report, input);
        if (partial_link && bs_map_add(objects, bs_pointer_key(partial_link))) {
            add_lto_objects(report, partial_link, depth - 1, objects, modules);
        } else if (unit && unit->role == BS_ROLE_LTO_OBJECT) {
            const bool is_thin = has_flag(unit, "-flto=thin");
            modules->thin_count += is_thin;
            modules->has_combined_module |= !is_thin || has_flag(unit, "-fsplit-lto-unit");
            bs_map_add(objects, bs_pointer_key(unit));
        }
    }
}

// A hit in a linker's LTO cache runs no pass. LLVM makes one unit of each module, so those can be
// counted. The number of GCC's partitions is not known.
static bool has_all_link_time_units(const struct bs_image *image, ptrdiff_t unit_count,
                                    struct lto_modules modules) {
    if (!image->uses_lto_cache)
        return unit_count > 0;
    return modules.thin_count && unit_count >= modules.thin_count + modules.has_combined_module;
}

bool bs_has_complete_lto(const struct bs_scope *scope) {
    enum { MAX_PARTIAL_LINK_DEPTH = 64 };
    struct bs_hash_map unit_counts = {};
    bool has_lto_object = false;
    bs_each (unit, scope->units) {
        has_lto_object |= (*unit)->role == BS_ROLE_LTO_OBJECT;
        if ((*unit)->link)
            bs_map_increase(&unit_counts, bs_pointer_key((*unit)->link), 1);
    }
    bool is_complete = true;
    // Without `run`, link-time work names no link, and stands for all objects.
    bs_each (unit, has_lto_object && !bs_map_count(&unit_counts) ? scope->units : nullptr)
        has_lto_object &= (*unit)->role != BS_ROLE_LINK_TIME;
    struct bs_hash_map linked_objects = {};
    bs_each (link, has_lto_object ? scope->links : nullptr) {
        struct bs_hash_map objects = {};
        struct lto_modules modules = {};
        add_lto_objects(scope->report, *link, MAX_PARTIAL_LINK_DEPTH, &objects, &modules);
        const ptrdiff_t unit_count = bs_map_find(&unit_counts, bs_pointer_key((*link)->link));
        if (modules.thin_count || modules.has_combined_module) {
            if (has_all_link_time_units(*link, unit_count, modules))
                add_lto_objects(scope->report, *link, MAX_PARTIAL_LINK_DEPTH, &linked_objects,
                                &modules);
            else
                is_complete &= (*link)->kind == BS_RELOCATABLE;
        }
        bs_map_free(&objects);
    }
    bs_each (unit, has_lto_object ? scope->units : nullptr)
        is_complete &= (*unit)->role != BS_ROLE_LTO_OBJECT ||
                       bs_map_find(&linked_objects, bs_pointer_key(*unit)) >= 0;
    bs_map_free(&unit_counts);
    bs_map_free(&linked_objects);
    return is_complete;
}

static struct bs_coverage_gaps find_gaps(const struct bs_scope *scope) {
    const struct bs_coverage_gap counts = find_count_gap(scope);
    return (struct bs_coverage_gaps){
        counts,
        find_total_gap(scope, counts),
        bs_has_complete_lto(scope)
            ? counts
            : bs_make_unique_gap(scope, "link-time optimization was not recorded for all code",
                                 "link with GCC or lld, and without an LTO cache"),
        find_time_gap(scope, counts),
        find_time_gap(scope, arrlen(scope->basic_units) && bs_knows_every_unit(scope)
                                 ? (struct bs_coverage_gap){}
                                 : counts),
        find_reuse_gap(scope)};
}

BS_DEFINE_FINDING(struct bs_coverage_gaps, bs_get_gaps, find_gaps, (void))
