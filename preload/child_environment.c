#include "child_environment.h"

#include "recorder/run_environment.h"
#include "util/log.h"
#include "util/string_id.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PRELOAD_PREFIX "LD_PRELOAD="

static bool is_our_variable(const char *variable) {
    return bs_starts_with(variable, PRELOAD_PREFIX) ||
           (bs_starts_with(variable, "BUILDSTATS_") &&
            !bs_starts_with(variable, BS_TOKEN_VARIABLE "="));
}

void bs_save_variables(struct bs_saved_variables *saved_variables) {
    char *end = saved_variables->text;
    saved_variables->count = 0;
    for (char **variable = environ; variable && *variable; variable++) {
        if (!is_our_variable(*variable))
            continue;
        if (strlen(*variable) >=
            sizeof saved_variables->text - (size_t)(end - saved_variables->text)) {
            bs_log(
                "our variables exceed %zu bytes, so a cleared environment will not get them back",
                sizeof saved_variables->text);
            saved_variables->count = 0;
            return;
        }
        end = stpcpy(end, *variable) + 1;
        saved_variables->count++;
    }
}

// Returns null if the mapping fails. After vfork, a successful exec leaves the mapping in the
// parent.
static char **reserve_buffer(struct bs_environment_buffer *buffer, size_t bytes) {
    if (bytes <= sizeof buffer->entries)
        return buffer->entries;
    void *mapping =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return nullptr;
    buffer->mapping = mapping;
    buffer->mapping_bytes = bytes;
    return (char **)mapping;
}

struct environment_summary {
    size_t count;
    const char *preload; // the LD_PRELOAD entry, or null
    bool has_run_variables;
};

static struct environment_summary summarize_environment(char *const environment[]) {
    struct environment_summary summary = {};
    for (; environment && environment[summary.count]; summary.count++) {
        const char *variable = environment[summary.count];
        summary.preload = bs_starts_with(variable, PRELOAD_PREFIX) ? variable : summary.preload;
        summary.has_run_variables |= bs_starts_with(variable, BS_RUN_RECORDS "=");
    }
    return summary;
}

static char **restore_variables(const struct bs_saved_variables *saved_variables,
                                char *const environment[], size_t count,
                                struct bs_environment_buffer *buffer) {
    char **edited = reserve_buffer(buffer, (count + saved_variables->count + 1) * sizeof *edited);
    if (!edited)
        return nullptr;
    for (size_t i = 0; i < count; i++)
        edited[i] = environment[i];
    const char *variable = saved_variables->text;
    for (size_t i = 0; i < saved_variables->count; i++, variable += strlen(variable) + 1)
        edited[count++] = (char *)variable;
    edited[count] = nullptr;
    return edited;
}

// Writes the LD_PRELOAD entry without our library. Returns whether another library remains.
static bool copy_other_libraries(const char *preload, char *copy) {
    char *const list = stpcpy(copy, PRELOAD_PREFIX);
    char *end = list;
    for (const char *library = preload + strlen(PRELOAD_PREFIX);
         *(library += strspn(library, ": "));) {
        const size_t length = strcspn(library, ": ");
        if (!memmem(library, length, "/" BS_HOOK_LINK, strlen("/" BS_HOOK_LINK))) {
            if (end != list)
                *end++ = ':';
            end = (char *)memcpy(end, library, length) + length;
        }
        library += length;
    }
    *end = '\0';
    return end != list;
}

static size_t get_removal_bytes(const struct environment_summary *summary) {
    return ((summary->count + 1) * sizeof(char *)) + strlen(summary->preload) + 1;
}

static char **remove_preload_library(char *const environment[],
                                     const struct environment_summary *summary,
                                     struct bs_environment_buffer *buffer) {
    char **edited = reserve_buffer(buffer, get_removal_bytes(summary));
    if (!edited)
        return nullptr;
    char *replacement = (char *)(edited + summary->count + 1);
    char **end = edited;
    for (char *const *variable = environment; *variable; variable++) {
        if (*variable != summary->preload)
            *end++ = *variable;
        else if (copy_other_libraries(summary->preload, replacement))
            *end++ = replacement;
    }
    *end = nullptr;
    return edited;
}

char *const *bs_edit_child_environment(const struct bs_saved_variables *saved_variables,
                                       enum bs_child_kind kind, const char *file,
                                       char *const environment[],
                                       struct bs_environment_buffer *buffer) {
    buffer->mapping = nullptr;

    if (kind == BS_CHILD_OTHER)
        return environment;
    const struct environment_summary summary = summarize_environment(environment);
    char **edited = nullptr;
    if (kind == BS_CHILD_COMPILER) {
        if (saved_variables && saved_variables->count && !summary.preload &&
            !summary.has_run_variables) {
            bs_log("starts %s with our variables added to its cleared environment", file);
            edited = restore_variables(saved_variables, environment, summary.count, buffer);
        }
    } else if (summary.preload) {
        // For probes and file utilities the removal only saves time, which a mapping would cost.
        if (kind == BS_CHILD_LIBRARY_LISTING ||
            get_removal_bytes(&summary) <= sizeof buffer->entries) {
            bs_log("starts %s without the preload library: %s", file,
                   kind == BS_CHILD_PROBE          ? "it builds a configure probe"
                   : kind == BS_CHILD_FILE_UTILITY ? "it is a file utility"
                                                   : "it lists shared libraries");
            edited = remove_preload_library(environment, &summary, buffer);
        }
    }
    return edited ? edited : environment;
}

void bs_release_environment_buffer(struct bs_environment_buffer *buffer) {
    const int saved_errno = errno;
    if (buffer->mapping)
        munmap(buffer->mapping, buffer->mapping_bytes);
    errno = saved_errno;
}
