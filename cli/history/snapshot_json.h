// A snapshot as two JSON files, so that commits share the larger one, and a trend parses it once.
//
//     layout.json  {"version": 1, "whole_build": BOOL, "scopes": [{"name", "toolchain", "path",
//     "soname", "kind",
//                   "primary", "earlier", "removed", "partial", "sources": [DIGEST], "metrics":
//                   {NAME: BASIS}}]}
//     values.json  {"start_us": INTEGER, "values": [NUMBER], "gaps": [[INDEX, KEY]]}
#pragma once

#include "analysis/trend/snapshot.h"
#include "history/store.h"

// The caller frees each.
char *bs_format_layout(const struct bs_layout *layout);
char *bs_format_values(const struct bs_snapshot *snapshot);

// Each appends, so that the entries of one commit make one snapshot.
bool bs_parse_layout(struct bs_blob text, struct bs_layout *layout, struct bs_error *error);
bool bs_parse_values(struct bs_blob text, struct bs_snapshot *snapshot, struct bs_error *error);

// Whether it has a reading for each slot.
bool bs_validate_snapshot(const struct bs_snapshot *snapshot, struct bs_error *error);
