#include "commands/optimize/recipes.h"

#include "commands/optimize/edits.h"
#include "history/checkout.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"
#include "util/hash_map.h"
#include "util/path.h"

struct recipe {
    const struct bs_project *project;
    const struct bs_optimization *optimization;
    bs_string_id directory;
};

static bs_string_id get_header_name(const struct bs_optimization *optimization,
                                    const struct bs_verified_header *header) {
    return bs_format("precompiled-%td.%s", header - optimization->precompiling.headers + 1,
                     header->units[0]->is_cxx ? "hpp" : "h");
}

static bs_string_id get_batch_name(const struct bs_optimization *optimization,
                                   const struct bs_unity_batch *batch) {
    return bs_format("unity-%td.%s", batch - optimization->unity.batches + 1,
                     batch->units[0]->is_cxx ? "cpp" : "c");
}

// A bracket argument, in which CMake expands and splits nothing.
static const char *quote_for_cmake(bs_string_id text) {
    bs_string_id marks = "";
    while (strstr(bs_format("%s]", text), bs_format("]%s]", marks)))
        marks = bs_format("%s=", marks);
    return bs_unescape_string(bs_format("[%s[%s]%s]", marks, text, marks));
}

// CMAKE_PROJECT_INCLUDE reads the file after project(), when no target exists yet.
static void start_script(FILE *out, const char *file, const char *function) {
    (void)fprintf(out,
                  "# Written by `buildstats optimize`, for one configuration. Use it with\n"
                  "#   cmake -DCMAKE_PROJECT_INCLUDE=/path/to/%s\n"
                  "include_guard(GLOBAL)\n\nfunction(%s)\n",
                  file, function);
}

static void end_script(FILE *out, const char *function) {
    (void)fprintf(
        out, "endfunction()\n\ncmake_language(DEFER DIRECTORY \"${CMAKE_SOURCE_DIR}\" CALL %s)\n",
        function);
}

static void write_source_property(FILE *out, const struct bs_project_unit *unit,
                                  const char *property) {
    (void)fprintf(out, "    set_source_files_properties(%s TARGET_DIRECTORY %s PROPERTIES %s)\n",
                  quote_for_cmake(unit->command->source), quote_for_cmake(unit->target), property);
}

static void write_target_header(FILE *out, const struct recipe *recipe,
                                const struct bs_verified_header *header, bs_string_id target,
                                const struct bs_hash_map *verified_units) {
    const struct bs_project_unit *owner = *header->units;
    if (target == owner->target)
        (void)fprintf(out,
                      "  if(TARGET %s)\n    target_precompile_headers(%s PRIVATE "
                      "\"$<$<COMPILE_LANGUAGE:%s>:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/%s>\")\n",
                      quote_for_cmake(target), quote_for_cmake(target), owner->is_cxx ? "CXX" : "C",
                      get_header_name(recipe->optimization, header));
    else
        (void)fprintf(
            out, "  if(TARGET %s AND TARGET %s)\n    target_precompile_headers(%s REUSE_FROM %s)\n",
            quote_for_cmake(target), quote_for_cmake(owner->target), quote_for_cmake(target),
            quote_for_cmake(owner->target));
    bs_each (unit, recipe->project->units)
        if (unit->target == target && unit->is_cxx == owner->is_cxx &&
            bs_map_find(verified_units, bs_pointer_key(unit)) < 0)
            write_source_property(out, unit, "SKIP_PRECOMPILE_HEADERS ON");
    (void)fputs("  endif()\n", out);
}

static void write_precompiling_script(FILE *out, const void *context, struct bs_error *) {
    const struct recipe *recipe = context;
    start_script(out, BS_PRECOMPILING_SCRIPT, "buildstats_precompile_headers");
    bs_each (header, recipe->optimization->precompiling.headers) {
        struct bs_hash_map verified_units = {};
        struct bs_hash_map targets = {};
        bs_each (unit, header->units)
            bs_map_add(&verified_units, bs_pointer_key(*unit));
        bs_each (unit, header->units)
            if (bs_map_add(&targets, bs_pointer_key((*unit)->target)))
                write_target_header(out, recipe, header, (*unit)->target, &verified_units);
        bs_map_free(&verified_units);
        bs_map_free(&targets);
    }
    end_script(out, "buildstats_precompile_headers");
}

static void write_unity_script(FILE *out, const void *context, struct bs_error *) {
    const struct bs_unity_batch *batches =
        ((const struct recipe *)context)->optimization->unity.batches;
    start_script(out, BS_UNITY_SCRIPT, "buildstats_group_sources");
    bs_each (batch, batches) {
        const char *target = quote_for_cmake(batch->units[0]->target);
        (void)fprintf(out,
                      "  if(TARGET %s)\n    set_target_properties(%s PROPERTIES UNITY_BUILD ON "
                      "UNITY_BUILD_MODE GROUP)\n",
                      target, target);
        bs_each (unit, batch->units)
            write_source_property(out, *unit,
                                  bs_format("UNITY_GROUP batch%td", batch - batches + 1));
        (void)fputs("  endif()\n", out);
    }
    end_script(out, "buildstats_group_sources");
}

static void write_words(FILE *out, const bs_string_id *words) {
    bs_each (word, words)
        (void)fprintf(out, " %s", bs_unescape_string(bs_quote_for_shell(*word)));
}

static void write_flags(FILE *out, const void *context, struct bs_error *) {
    const struct recipe *recipe = context;
    bs_each (header, recipe->optimization->precompiling.headers) {
        const struct bs_project_unit *first = *header->units;
        const bs_string_id path =
            bs_format("%s/%s", recipe->directory, get_header_name(recipe->optimization, header));
        BS_AUTO_ARRAY bs_string_id *making = bs_list_precompiling_options(first, path);
        BS_AUTO_ARRAY bs_string_id *loading = bs_list_precompiled_options(first, path);
        arrput(making, bs_intern("-o"));
        arrput(making, bs_get_precompiled_path(first, path));
        (void)fprintf(out, "Precompile the header first:\n    cd %s &&",
                      bs_unescape_string(bs_quote_for_shell(first->command->directory)));
        write_words(out, first->command->options);
        write_words(out, making);
        (void)fputs("\nThen add these flags:\n   ", out);
        write_words(out, loading);
        (void)fputs("\nto the compiles of these sources, and no others:\n", out);
        bs_each (unit, header->units)
            (void)fprintf(out, "    %s\n",
                          bs_unescape_string(bs_quote_for_shell((*unit)->command->source)));
        (void)fputc('\n', out);
    }
}

static bs_string_id find_patch_root(const struct bs_project *project,
                                    const struct bs_line_edit *edits) {
    bs_string_id root = bs_find_git_root(edits->path);
    // Without a checkout, the sources' common directory is the nearest to the project's top.
    bs_each (unit, root ? nullptr : project->units)
        if (!bs_is_generated_file(project, unit->command->source))
            root = bs_path_get_common(root ? root : bs_path_get_directory(unit->command->source),
                                      bs_path_get_directory(unit->command->source));
    bs_each (edit, edits)
        root = bs_path_get_common(root ? root : bs_path_get_directory(edit->path),
                                  bs_path_get_directory(edit->path));
    return root;
}

bs_string_id bs_write_recipes(struct bs_project *project,
                              const struct bs_optimization *optimization, bs_string_id directory,
                              struct bs_error *error) {
    const struct recipe recipe = {project, optimization, directory};
    bs_each (header, optimization->precompiling.headers)
        bs_write_text_file(bs_format("%s/%s", directory, get_header_name(optimization, header)),
                           header->text, error);
    if (project->is_cmake) {
        bs_write_file(bs_format("%s/" BS_PRECOMPILING_SCRIPT, directory), write_precompiling_script,
                      &recipe, error);
        bs_write_file(bs_format("%s/" BS_UNITY_SCRIPT, directory), write_unity_script, &recipe,
                      error);
    } else {
        bs_write_file(bs_format("%s/" BS_FLAGS_FILE, directory), write_flags, &recipe, error);
        bs_each (batch, optimization->unity.batches)
            bs_write_text_file(bs_format("%s/%s", directory, get_batch_name(optimization, batch)),
                               bs_format_unity_source(batch), error);
    }
    const struct bs_line_edit *edits = optimization->removal.edits;
    const bs_string_id patch_path = bs_format("%s/" BS_PATCH_FILE, directory);
    const bs_string_id root = arrlen(edits) ? find_patch_root(project, edits) : nullptr;
    bs_write_text_file(patch_path, root ? bs_format_patch(project, edits, root, error) : "", error);
    return root;
}
