#include "output/exports/formats.h"

#include "export/graalvm/build_output.h"
#include "export/graalvm/statistics.h"
#include "export/jfr/jfr.h"
#include "output/exports/chrome_trace.h"
#include "output/exports/dashboards.h"
#include "output/exports/metrics_json.h"
#include "output/tables/tables.h"
#include "output/views/page.h"
#include "util/array.h"
#include "util/diagnostic.h"
#include "util/path.h"

#include <limits.h>
#include <string.h>

static void write_csv(FILE *out, const void *context, struct bs_error *error) {
    const struct bs_export *request = context;
    const struct bs_table_kind *kind =
        bs_find_table_kind(request->table ? request->table : "passes", error);
    if (!kind)
        return;
    struct bs_table table = bs_build_table(kind, request->scope);
    bs_table_limit(&table, request->top, request->filter);
    bs_render_csv(out, &table);
    bs_free_table(&table);
}

const struct bs_export_format bs_export_formats[] = {
    {"build-output", BS_BUILD_OUTPUT_SUFFIX, BS_OF_ONE_IMAGE, bs_write_build_output},
    {"statistics", BS_STATISTICS_SUFFIX, BS_OF_ONE_IMAGE, bs_write_statistics},
    {"jfr", ".jfr", BS_OF_BUILD, bs_write_jfr, .binary = true},
    {"chrome-trace", "-trace.json", BS_OF_BUILD, bs_write_chrome_trace},
    {"metrics", "-metrics.json", BS_OF_ANY, bs_write_metrics},
    {"csv", ".csv", BS_OF_BUILD, write_csv},
    {"artifacts", "-artifacts.json", BS_OF_BUILD, bs_write_artifacts},
    {"prometheus", ".prom", BS_OF_BUILD, bs_write_prometheus},
    {"github-benchmark", "-benchmark.json", BS_OF_BUILD, bs_write_github_benchmark},
    {"bencher", "-bencher.json", BS_OF_BUILD, bs_write_bencher},
    {"otlp", "-otlp.json", BS_OF_BUILD, bs_write_otlp},
    {},
};

const struct bs_export_format *bs_find_export_format(const char *name) {
    bs_string_id known = nullptr;
    for (const struct bs_export_format *format = bs_export_formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
        known = known ? bs_format("%s, %s", known, format->name) : format->name;
    }
    bs_exit_with_error("there is no format \"%s\"; there are %s", name, known);
}

// With the longest suffix, the name must fit in NAME_MAX bytes.
static bs_string_id get_file_stem(bs_string_id image_name) {
    enum { MAX_LENGTH = NAME_MAX - (sizeof BS_BUILD_OUTPUT_SUFFIX - 1), DIGEST_LENGTH = 12 };
    if (strlen(bs_unescape_string(image_name)) <= MAX_LENGTH)
        return image_name;
    int length = MAX_LENGTH - DIGEST_LENGTH;
    while (((unsigned char)image_name[length] & 0xC0U) == 0x80)
        length--;
    return bs_format("%.*s-%011llx", length, image_name,
                     (unsigned long long)bs_get_string_digest(image_name));
}

bs_string_id bs_get_export_path(bs_string_id directory, const struct bs_export_format *format,
                                const struct bs_export *request) {
    const struct bs_image *image = request->scope->image;
    const bs_string_id table =
        request->table ? bs_format("-%s", bs_path_get_file_name(request->table)) : "";
    return bs_format("%s%s%s%s%s", directory, bs_ends_with(directory, "/") ? "" : "/",
                     image ? get_file_stem(image->name) : "build", table, format->suffix);
}
