#include "commands/adapter/self_test.h"

#include "commands/adapter/sample.h"
#include "export/metrics/metrics.h"
#include "model/column_table.h"
#include "util/array.h"
#include "util/command.h"
#include "util/file.h"

struct expected_metric {
    const char *name;
    double value;
};

// They include no header, so that a bare-metal compiler takes them.
static const struct sample {
    const char *file;
    const char *text;
    const char *options[3];
    struct expected_metric metrics[4];
} samples[] = {
    {"sample.c",
     "struct point { int x, y; };\n"
     "unsigned divide(unsigned left, unsigned right) { return left / right; }\n"
     "unsigned divide_by_odd(unsigned left, unsigned right) { return left / (right | 1); }\n"
     "int get_sum(struct point *point) { return point->x + point->y; }\n",
     {"-O2", "-fsanitize=integer-divide-by-zero"},
     {{"analysis_results.methods.reachable", 3},
      {"analysis_results.fields.reachable", 2},
      {"total_division_by_zero_after_high_tier", 1}}},
    {"sample.c",
     "int get_double(int value) { return 2 * value; }\n",
     {"-O0", "-g"},
     {{"analysis_results.methods.total", 1}}},
    {"sample.cpp",
     "struct shape { virtual int get_area() const; };\n"
     "struct square final : shape { int get_area() const override; };\n"
     "template <int factor> int scale(int value) { return factor * value; }\n"
     "int measure_shape(const shape &any) { return scale<3>(any.get_area()); }\n"
     "int measure_square(const square &known) { return known.get_area(); }\n",
     {"-O2", "-g"},
     {{"virtual_calls.bound", 1}, {"virtual_calls.unbound", 1}}},
};

static bool have_same_content(const char *first, const char *second, struct bs_error *error) {
    size_t lengths[2] = {};
    char *left = bs_read_file(bs_intern(first), INT32_MAX, &lengths[0], error);
    char *right = bs_read_file(bs_intern(second), INT32_MAX, &lengths[1], error);
    const bool is_same =
        left && right && lengths[0] == lengths[1] && memcmp(left, right, *lengths) == 0;
    free(left);
    free(right);
    return is_same;
}

// The adapters find stages by the names of passes, and an unknown compiler may lack one.
static void verify_stages(const struct bs_unit *unit, struct bs_error *error) {
    bool has_stage[BS_STAGE_COUNT] = {};
    bs_each_row (pass, unit->passes)
        has_stage[pass->stage] = true;
    static const enum bs_stage stages[] = {BS_STAGE_FRONTEND, BS_STAGE_IPA, BS_STAGE_CODEGEN};
    bs_each_fixed (stage, stages)
        if (!has_stage[*stage])
            bs_set_error(error, "no pass was recorded in the stage %s", bs_stage_names[*stage]);
    if (unit->counters.frontend[BS_FRONTEND_MEMORY] <= 0 ||
        unit->counters.backend[BS_PASS_RUNS] <= 0)
        bs_set_error(error, "the counters of work are 0");
}

static void verify_record(const struct sample *sample, const struct bs_report *report,
                          struct bs_error *error) {
    verify_stages(report->units, error);
    struct bs_scope scope = bs_create_scope(report, nullptr);
    for (const struct expected_metric *expected = sample->metrics; expected->name; expected++) {
        const struct bs_metric *metric =
            bs_find_metric(bs_compute_metrics(&scope), bs_intern(expected->name));
        if (!metric || metric->value != expected->value)
            bs_set_error(error, "%s is %g, not %g", expected->name, metric ? metric->value : -1,
                         expected->value);
    }
    bs_free_scope(&scope);
}

static bool test_sample(const struct bs_compiler *compiler, const struct sample *sample,
                        struct bs_error *error) {
    const bs_string_id arguments[] = {compiler->command,
                                      bs_intern("-c"),
                                      bs_intern(sample->file),
                                      bs_intern(sample->options[0]),
                                      bs_intern(sample->options[1]),
                                      nullptr};
    bs_write_text_file(bs_intern(sample->file), sample->text, error);
    bs_run_program(arguments, error);
    if (bs_has_error(error) || rename("sample.o", "plain.o") != 0)
        return bs_set_error(error, "the compiler wrote no object");
    struct bs_sample_run run = bs_record_sample(arguments);
    if (run.failure || run.warning || arrlen(run.report.units) != 1)
        bs_set_error(error, "%s",
                     run.failure   ? run.failure
                     : run.warning ? run.warning
                                   : "the compile left no record");
    else if (!have_same_content("plain.o", "sample.o", error))
        bs_set_error(error, "the object differs from that of a plain compile");
    else
        verify_record(sample, &run.report, error);
    bs_free_report(&run.report);
    return !bs_has_error(error);
}

bool bs_test_adapter(const struct bs_compiler *compiler, struct bs_error *error) {
    const bool has_cxx =
        compiler->is_clang || bs_is_file(bs_format("%s/cc1plus", compiler->program_directory));
    bs_each_fixed (sample, samples)
        if ((has_cxx || bs_ends_with(sample->file, ".c")) && !test_sample(compiler, sample, error))
            return bs_prefix_error(
                error, "the adapter failed its self-test on %s %s %s, and was not installed: ",
                sample->file, sample->options[0], sample->options[1]);
    return true;
}
