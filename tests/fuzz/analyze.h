// Puts a report that a parser accepted through everything that trusts it.
#pragma once

#include "model/merge.h"
#include "output/exports/metrics_json.h"
#include "output/tables/overview.h"
#include "storage/json.h"
#include "util/array.h"

static inline void analyze_report(struct bs_report parsed) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    parsed.root = nullptr;
    struct bs_report *parts = nullptr;
    arrput(parts, parsed);
    struct bs_report report = bs_merge_reports(parts, nullptr);
    struct bs_scope scope = bs_create_default_scope(&report);
    struct bs_page page = bs_build_overview(&scope, &(struct bs_detail){.top = 3});
    bs_render_text(nowhere, &page);
    bs_json_put(nowhere, bs_build_metrics_json(&scope));
    bs_free_page(&page);
    bs_free_scope(&scope);
    bs_free_report(&report);
}
