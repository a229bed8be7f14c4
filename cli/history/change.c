#include "history/change.h"

#include "history/checkout.h"
#include "history/commits.h"
#include "history/git.h"
#include "util/array.h"
#include "util/path.h"

#include <ctype.h>
#include <strings.h>

// A report is untrusted text, so only an ID reaches Git's command line.
static bs_string_id get_commit(const struct bs_report *report) {
    const bs_string_id commit = report ? report->revision.commit : nullptr;
    return commit && *commit && !commit[strspn(commit, "0123456789abcdef")] ? commit : nullptr;
}

// Any line of a message counts, since a squash puts the trailers of its commits in the middle.
struct bs_waiver *bs_read_waivers(const struct bs_report *baseline, const struct bs_report *build) {
    static const char key[] = BS_WAIVER_TRAILER ":";
    const bs_string_id commit = get_commit(build);
    const bs_string_id base = get_commit(baseline);
    // Uncommitted changes are not those that HEAD accepted.
    if (!commit || (!base && build->revision.is_dirty))
        return nullptr;
    const char *log = bs_query_git(
        BS_GIT("rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%x1e%H%n%B",
               base ? bs_format("^%s", base) : "--max-count=1", commit, "--"));
    struct bs_waiver *waivers = nullptr;
    bs_string_id current = nullptr;
    while (log && *log) {
        const bs_string_id line = bs_take_field(&log, '\n');
        const char *text = line + strspn(line, " \t");
        if (*line == '\x1e')
            current = bs_abbreviate_commit(bs_intern(line + 1));
        else if (strncasecmp(text, key, strlen(key)) == 0)
            arrput(waivers,
                   ((struct bs_waiver){
                       current, bs_trim_text(text + strlen(key), strlen(text) - strlen(key))}));
    }
    return waivers;
}

static bool is_identifier_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// As "sort" for "void std::sort<int*>(int*, int*)", and "step" for "step.part.0".
static bs_string_id get_unqualified_name(const char *name) {
    const char *start = name;
    int depth = 0;
    for (const char *at = name; *at && (depth || *at != '(' || bs_starts_with(at, "(anonymous "));
         at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        start = !depth && (*at == ':' || *at == ' ') ? at + 1 : start;
    }
    size_t length = 0;
    while (is_identifier_character(start[length]))
        length++;
    return length ? bs_intern_bytes(start, length) : nullptr;
}

static bool mentions(const char *line, const char *identifier) {
    for (const char *at = line; identifier && (at = strstr(at, identifier)); at++)
        if ((at == line || !is_identifier_character(at[-1])) &&
            !is_identifier_character(at[strlen(identifier)]))
            return true;
    return false;
}

// The first added line that has the identifier, or else the first in a function of that name, or
// else the first of all. Returns 0 if the patch adds none.
static int32_t find_changed_line(const char *patch, bs_string_id identifier) {
    int32_t best_line = 0;
    int best_score = 0;
    int32_t number = 0;
    bool is_in_function = false;
    while (patch && *patch) {
        const bs_string_id line = bs_take_field(&patch, '\n');
        if (bs_starts_with(line, "@@ ") && strchr(line, '+')) {
            number = (int32_t)strtol(strchr(line, '+') + 1, nullptr, 10);
            is_in_function = mentions(line, identifier);
        } else if (number && *line == '+') {
            const int score = mentions(line, identifier) ? 3 : 1 + is_in_function;
            best_line = score > best_score ? number : best_line;
            best_score = score > best_score ? score : best_score;
            number++;
        }
    }
    return best_line;
}

struct locator {
    const struct bs_report *build;
    bs_string_id base;
    bs_string_id *patches; // an array
    struct bs_hash_map patch_indexes;
};

static bs_string_id get_patch(struct locator *locator, bs_string_id file) {
    enum { MAX_FILES = 100 };
    if (!locator->base || (arrlen(locator->patches) == MAX_FILES &&
                           bs_map_find(&locator->patch_indexes, bs_pointer_key(file)) < 0))
        return nullptr;
    const ptrdiff_t index = bs_map_get_or_insert(&locator->patch_indexes, bs_pointer_key(file),
                                                 arrlen(locator->patches));
    if (index == arrlen(locator->patches))
        arrput(locator->patches,
               bs_query_git(BS_GIT("diff-index", "--patch", "--unified=0", locator->base, "--",
                                   bs_format(":(top,literal)%s", file))));
    return locator->patches[index];
}

static struct bs_source_location locate_finding(struct locator *locator,
                                                const struct bs_finding *finding) {
    struct bs_source_location fallback = {};
    bs_each (candidate, finding->candidates) {
        struct bs_source_location location = {
            bs_get_checkout_path(&locator->build->revision, candidate->file), candidate->line};
        // A symbol that has no unit has an object or a member as its file.
        if (!location.file || bs_matches_any(location.file, "*) *.o"))
            continue;
        if (!location.line)
            location.line = find_changed_line(
                get_patch(locator, location.file),
                candidate->identifier ? get_unqualified_name(candidate->identifier) : nullptr);
        if (location.line)
            return location;
        fallback = fallback.file ? fallback : location;
    }
    return fallback;
}

void bs_locate_findings(struct bs_gate *gate, const struct bs_report *baseline,
                        const struct bs_report *build) {
    struct locator locator = {build, get_commit(baseline)};
    bs_each (finding, build->redacted ? nullptr : gate->findings)
        finding->location = locate_finding(&locator, finding);
    arrfree(locator.patches);
    bs_map_free(&locator.patch_indexes);
}
