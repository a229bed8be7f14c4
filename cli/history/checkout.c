#include "history/checkout.h"

#include "history/git.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

// Most builds in no checkout start no process this way.
bs_string_id bs_find_git_root(bs_string_id path) {
    for (bs_string_id directory = path; strlen(directory) > 1;
         directory = bs_path_get_directory(directory))
        if (bs_get_modification_time_us(bs_format("%s/.git", directory)) >= 0)
            return directory;
    return nullptr;
}

static bool is_below(bs_string_id directory, bs_string_id path) {
    return bs_path_get_relative(directory, path) != path;
}

// The checkout around `root` is preferred, since most sources may be in its submodules. Elsewhere a
// generated source may be outside the checkout, so a few are tried.
bs_string_id bs_find_source_checkout(const struct bs_report *report, bs_string_id root) {
    const struct bs_unit *units = arrlen(report->units) ? report->units : report->basic_units;
    const bs_string_id enclosing = bs_find_git_root(root);
    bs_each (unit, enclosing ? units : nullptr)
        if (is_below(enclosing, bs_path_join(root, unit->source)))
            return enclosing;
    const ptrdiff_t count = arrlen(units);
    const ptrdiff_t indexes[] = {count / 2, 0, count - 1};
    bs_string_id checkout = count ? nullptr : enclosing;
    bs_each_fixed (index, indexes) {
        const bs_string_id source =
            checkout || !count ? nullptr : bs_path_join(root, units[*index].source);
        checkout = source && bs_is_file(source) ? bs_find_git_root(source) : checkout;
    }
    return checkout;
}

static bs_string_id get_ci_branch(void) {
    static const char *const variables[] = {"GITHUB_HEAD_REF", "GITHUB_REF_NAME",
                                            "CI_COMMIT_REF_NAME"};
    bs_each_fixed (variable, variables) {
        const char *value = getenv(*variable);
        if (value && *value)
            return bs_escape_path(value);
    }
    return nullptr;
}

struct bs_revision bs_read_revision(bs_string_id checkout, bs_string_id root) {
    struct bs_revision revision = {.commit_time = BS_UNAVAILABLE};
    const char *status =
        checkout ? bs_query_git(BS_GIT("-C", checkout, "status", "--porcelain=v2", "--branch",
                                       "--no-ahead-behind", "--no-renames", "--untracked-files=no"))
                 : nullptr;
    const char *head = status ? bs_query_git(BS_GIT("-C", checkout, "rev-list", "--max-count=1",
                                                    "--timestamp", "HEAD", "--"))
                              : nullptr;
    if (!head)
        return revision;
    revision.commit_time = strtoll(bs_take_field(&head, ' '), nullptr, 10);
    revision.commit = bs_intern(head);
    static const char branch_header[] = "# branch.head ";
    while (*status) {
        const bs_string_id line = bs_take_field(&status, '\n');
        revision.is_dirty |= *line != '#';
        if (bs_starts_with(line, branch_header))
            revision.branch = bs_ends_with(line, " (detached)")
                                  ? get_ci_branch()
                                  : bs_intern(line + strlen(branch_header));
    }
    if (root == checkout || is_below(checkout, root))
        revision.prefix = root == checkout ? bs_intern(".") : bs_path_get_relative(checkout, root);
    revision.checkout = root == checkout ? nullptr : checkout;
    return revision;
}

bs_string_id bs_get_checkout_path(const struct bs_revision *revision, bs_string_id path) {
    if (*path == '/')
        return revision->checkout && is_below(revision->checkout, path)
                   ? bs_path_get_relative(revision->checkout, path)
                   : nullptr;
    if (!revision->commit)
        return path;
    return revision->prefix ? bs_intern(bs_path_join(bs_path_join("/", revision->prefix), path) + 1)
                            : nullptr;
}
