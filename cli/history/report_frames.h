// A report as the history stores it: a series of zstd frames, of which the last gives the report.
// Each but the first is compressed against the content of the one before, as `zstd --patch-from`
// does, so an entry adds one small frame to those of an earlier one.
//
// The content is a JSON text sequence (RFC 7464) of reports. The first has all but the units and
// images, which the others share out by their paths, so that a change renumbers few names.
#pragma once

#include "history/store.h"
#include "model/model.h"

// Drops the times of headers, templates and functions, and the timelines. They differ in every
// build, and would be most of a frame.
void bs_condense_report(struct bs_report *report);

// Each content is an array.
char *bs_format_frame_content(const struct bs_report *report);
bool bs_parse_frame_content(const char *bytes, size_t length, struct bs_report *report,
                            struct bs_error *error);

// `previous` may be null. Returns an array.
char *bs_compress_frame(const char *content, const char *previous, struct bs_error *error);
char *bs_decompress_frame(struct bs_blob frame, const char *previous, struct bs_error *error);

// The content of the entry's last frame. The latest one is cached, since entries share frames.
const char *bs_read_entry_content(const struct bs_entry *entry, struct bs_error *error);
