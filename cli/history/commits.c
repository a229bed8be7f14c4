#include "history/commits.h"

#include "history/git.h"
#include "util/array.h"

#include <sys/param.h>

bs_string_id bs_resolve_commit(const char *revision, struct bs_error *error) {
    const bs_string_id id =
        bs_has_error(error)
            ? nullptr
            : bs_query_git(BS_GIT("rev-parse", "--verify", "--quiet", "--end-of-options",
                                  bs_format("%s^{commit}", revision)));
    if (!id && bs_require_whole_history(error))
        bs_set_error(error,
                     "this repository has no commit \"%s\"; if it is a remote's branch, fetch it, "
                     "and name it as origin/BRANCH",
                     revision);
    return id;
}

struct bs_commit *bs_list_commits(const char *const *options, const bs_string_id *revisions,
                                  struct bs_error *error) {
    BS_AUTO_ARRAY const char **arguments = nullptr;
    const char *const *const lists[] = {
        BS_GIT("rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H %ct %s"), options,
        BS_GIT("--stdin")};
    bs_each_fixed (list, lists)
        for (const char *const *argument = *list; *argument; argument++)
            arrput(arguments, *argument);
    arrput(arguments, nullptr);
    BS_AUTO_ARRAY char *input = nullptr;
    bs_each (revision, revisions)
        bs_append_format(&input, "%s\n", *revision);
    BS_AUTO_ARRAY char *output = input ? bs_run_git(arguments, input, error) : nullptr;
    struct bs_commit *commits = nullptr;
    for (const char *at = output; at && *at;) {
        struct bs_commit commit = {bs_take_field(&at, ' ')};
        commit.time = strtoll(bs_take_field(&at, ' '), nullptr, 10);
        commit.subject = bs_take_field(&at, '\n');
        arrput(commits, commit);
    }
    return commits;
}

bool bs_require_whole_history(struct bs_error *error) {
    BS_AUTO_ARRAY char *answer =
        bs_run_git(BS_GIT("rev-parse", "--is-shallow-repository"), nullptr, error);
    return answer &&
           (*answer == 'f' ||
            bs_set_error(error, "this is a shallow clone, so its history is not known; run `git "
                                "fetch --unshallow`, or check out "
                                "with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"));
}

bs_string_id bs_abbreviate_commit(bs_string_id id) {
    enum { DIGIT_COUNT = 9 };
    return bs_intern_bytes(id, MIN(strlen(id), DIGIT_COUNT));
}
