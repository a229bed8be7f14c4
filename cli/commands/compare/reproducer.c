#include "commands/compare/reproducer.h"

#include "analysis/diff/causes.h"
#include "analysis/unit_labels.h"
#include "recorder/flags.h"
#include "util/array.h"
#include "util/command.h"
#include "util/diagnostic.h"
#include "util/file.h"
#include "util/path.h"

#include <sys/wait.h>
#include <unistd.h>

// The preprocessed source needs only the flags that shape the code.
static bs_string_id write_preprocessed_unit(const struct bs_candidate *candidate,
                                            ptrdiff_t unit_index) {
    const struct bs_unit_command *command = &candidate->commands[unit_index];
    const char *standard = candidate->builds->units[unit_index].toolchain.standard;
    const bs_string_id path = bs_path_resolve(bs_format(
        "%s/reproducer.%s", candidate->out, standard && strstr(standard, "++") ? "ii" : "i"));
    (void)fflush(nullptr);
    const pid_t child = fork();
    if (child == 0)
        bs_exec_compile(command, "-E", path, nullptr);
    int status = 1;
    waitpid(child, &status, 0);
    bs_string_id text = bs_quote_for_shell(bs_escape_path(command->program));
    bs_each (argument, command->arguments)
        if (**argument == '-' &&
            (bs_is_recordable_flag(*argument) || bs_starts_with(*argument, "-std=")))
            text = bs_format("%s %s", text, bs_quote_for_shell(bs_escape_path(*argument)));
    return status ? nullptr
                  : bs_format("time %s -w -c %s -o /dev/null", text, bs_quote_for_shell(path));
}

static const struct bs_unit_tuple *find_slowest_tuple(const struct bs_candidate *first,
                                                      const struct bs_candidate *candidate,
                                                      const struct bs_unit_tuple *tuples) {
    struct bs_subject *subjects = bs_pair_subjects(first->runs, candidate->runs, nullptr);
    BS_AUTO_ARRAY struct bs_cause *causes =
        bs_find_causes(subjects, (struct bs_cause_query){BS_UNIT_CPU_TIME});
    bs_free_subjects(subjects);
    struct bs_scope scope = bs_create_scope(candidate->builds, nullptr);
    struct bs_unit_labels labels = bs_create_unit_labels(&scope);
    const struct bs_unit_tuple *slowest = nullptr;
    bs_each (cause, causes)
        bs_each (tuple, !slowest && !cause->within_noise && bs_get_cause_change(cause) > 0
                            ? tuples
                            : nullptr)
            if (bs_get_unit_label(
                    &labels, &candidate->builds->units[tuple->unit_indexes[candidate - first]]) ==
                cause->name)
                slowest = tuple;
    bs_free_unit_labels(&labels);
    bs_free_scope(&scope);
    return slowest;
}

void bs_write_reproducers(const struct bs_candidate *candidates,
                          const struct bs_unit_tuple *tuples) {
    for (const struct bs_candidate *candidate = candidates + 1; candidate != bs_end(candidates);
         candidate++) {
        const struct bs_unit_tuple *tuple = find_slowest_tuple(candidates, candidate, tuples);
        if (!tuple)
            continue;
        // Each compiler has its own system headers, so each gets its own file.
        struct bs_candidate first = *candidates;
        first.out = bs_format("%s/baseline", candidate->out);
        struct bs_error error = {};
        bs_make_directories(first.out, &error);
        const ptrdiff_t unit_index = tuple->unit_indexes[candidate - candidates];
        const bs_string_id before = write_preprocessed_unit(&first, *tuple->unit_indexes);
        const bs_string_id after = write_preprocessed_unit(candidate, unit_index);
        const bs_string_id script = bs_format("%s/reproducer.sh", candidate->out);
        if (before && after &&
            bs_write_text_file(script, bs_format("#!/bin/bash\n%s\n%s\n", before, after), &error))
            bs_print_diagnostic("compare", "%s slowed most with %s; to reproduce it, run bash %s",
                                candidate->builds->units[unit_index].source,
                                candidate->toolchain.label, script);
    }
}
