// Our own JSON format, for records and reports alike. docs/formats.md describes it.
#pragma once

#include "model/model.h"
#include "util/error.h"

#include <jansson.h>
#include <stdio.h>

#define BS_FORMAT_NAME "buildstats"
#define BS_RECORD_SUFFIX ".buildstats.json"

// The version that is written. Every earlier one is read too.
enum { BS_FORMAT_VERSION = 3 };
#define BS_PACKED_KEY "packed_tables"

// How every file that we write begins.
#define BS_OPENING "{\"format\":\"" BS_FORMAT_NAME "\",\"version\":"

// `root` is stored as the report's root, and may be null. Takes over `analysis`, which may be
// null too, and which readers skip.
void bs_write_report(FILE *out, const struct bs_report *report, bs_string_id root,
                     json_t *analysis);

// Writes the file whole or not at all, with no root and no analysis.
bool bs_save_report(bs_string_id path, const struct bs_report *report, struct bs_error *error);

// Each writes a record: the first plainly, and the second with its one unit's tables packed.
typedef void bs_record_writer(FILE *out, const struct bs_report *record, bs_string_id root,
                              struct bs_error *error);
bs_record_writer bs_write_plain_record, bs_write_packed_record;

// Adds the object to a record file whose only unit has none yet, without reading the file.
bool bs_complete_record(bs_string_id path, const struct bs_object *object, struct bs_error *error);

// Parses `length` bytes. Returns false if they are not ours, and also sets `error` if they are
// ours but malformed.
// The root is left as stored.
bool bs_parse_report(const char *bytes, size_t length, struct bs_report *report,
                     struct bs_error *error);

// The same from a file, of which it holds only a part in memory. Closes the file.
bool bs_read_report(FILE *in, struct bs_report *report, struct bs_error *error);
