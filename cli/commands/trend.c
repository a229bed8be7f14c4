// buildstats trend
#include "output/changes/trend_output.h"

#include "commands/trend/points.h"
#include "commands/views.h"
#include "util/array.h"

// No name but an image's and a report's reaches a trend, and an image keeps its alias throughout.
static void redact_report(struct bs_trend *trend) {
    struct bs_hash_map images = {};
    bs_each (point, trend->points)
        *point = (struct bs_trend_point){bs_format("report-%td", point - trend->points + 1),
                                         .skipped_count = point->skipped_count,
                                         .toolchain = point->toolchain, .start_us = point->start_us,
                                         .failed = point->failed};
    bs_each (series, trend->series)
        if (series->image)
            series->image =
                bs_format("image-%td", bs_map_get_or_insert(&images, bs_pointer_key(series->image),
                                                            bs_map_count(&images) + 1));
    bs_map_free(&images);
}

static enum bs_trend_order get_order(const struct bs_arguments *arguments) {
    static const char *const names[] = {"history", "time", "given", nullptr};
    const char *name = bs_get_option(arguments, "order");
    const int order = name ? bs_find_enum_value(names, name) : BS_BY_HISTORY;
    if (order < 0)
        bs_exit_with_error("--order is history, time or given, not \"%s\"", name);
    return order;
}

static int run_trend(const struct bs_arguments *arguments) {
    enum { ON_ONE_SCREEN = 12, BLAMED_POINT_COUNT = 8 };
    const bool is_page = bs_is_page_format(bs_get_view_format(arguments, BS_AS_HTML));
    struct bs_trend all = {.requested_image = bs_intern(bs_get_option(arguments, "image")),
                           .top = bs_count_option(arguments, "top", is_page ? ON_ONE_SCREEN : 0)};
    const ptrdiff_t blamed_count = bs_count_option(arguments, "causes", BLAMED_POINT_COUNT);
    bs_load_trend(&all, arguments->operands, get_order(arguments));
    if (bs_get_option(arguments, "redact"))
        redact_report(&all);
    else
        bs_blame_changes(&all, blamed_count);
    if (is_page)
        bs_emit_page(arguments, bs_build_trend_page(&all));
    else
        bs_emit_document(arguments, "trend", bs_build_trend_json(&all));
    bs_free_trend(&all);
    return 0;
}

const struct bs_command bs_trend_command = {
    .name = "trend",
    .operands = "git:A..B | REPORT...",
    .summary = "Follow each metric over many builds, and name the commits that moved it.",
    .details = "A range takes the saved builds along first parents. git:REV alone takes all that "
               "lead to it.",
    .options =
        (const struct bs_option[]){
            BS_FORMAT_OPTION,
            BS_IMAGE_OPTION,
            BS_CONFIG_OPTION,
            {"top", "N", "metrics to show (default 12, or all in json and html; 0 for all)", 0},
            {"order", "ORDER",
             "history (the default; without commits, time), time (of the build) or given", 0},
            {"causes", "N", "find the causes at the latest N changes (default 8; 0 for all)", 0},
            BS_REDACT_OPTION,
            BS_OUTPUT_OPTION,
            {},
        },
    .run = run_trend,
};
