// The types that our recordings declare.
#pragma once

#include "model/kinds.h"

#include <stddef.h>

// Files hold these numbers, so new types go last.
enum bs_jfr_id : uint8_t {
    BS_JFR_METADATA,
    BS_JFR_CHECKPOINT,

    BS_JFR_BOOLEAN,
    BS_JFR_INT,
    BS_JFR_LONG,
    BS_JFR_STRING,

    BS_JFR_CONTENT_TYPE,
    BS_JFR_LABEL,
    BS_JFR_CATEGORY,
    BS_JFR_TIMESPAN,
    BS_JFR_TIMESTAMP,
    BS_JFR_DATA_AMOUNT,

    BS_JFR_SYMBOL,
    BS_JFR_FRAME_TYPE,
    BS_JFR_THREAD_STATE,
    BS_JFR_THREAD_GROUP,
    BS_JFR_THREAD,
    BS_JFR_CLASS_LOADER,
    BS_JFR_PACKAGE,
    BS_JFR_CLASS,
    BS_JFR_METHOD,
    BS_JFR_STACK_FRAME,
    BS_JFR_STACK_TRACE,
    BS_JFR_REPORT,

    BS_JFR_SAMPLE,
    BS_JFR_BUILD,
    BS_JFR_UNIT,
    BS_JFR_LINK,
    BS_JFR_PASS,
    BS_JFR_PHASE,
    BS_JFR_HEADER,
    BS_JFR_TEMPLATE,
    BS_JFR_GC,
    BS_JFR_PASS_TOTAL,
    BS_JFR_COUNTER,
    BS_JFR_CHECKS,
    BS_JFR_SECTION,
    BS_JFR_STEP,
    BS_JFR_ID_COUNT
};

enum bs_jfr_form : uint8_t { BS_JFR_INLINE, BS_JFR_POOLED, BS_JFR_ARRAY };

struct bs_jfr_field {
    const char *name;
    enum bs_jfr_id type;
    enum bs_jfr_form form;
    const char *label;
    enum bs_jfr_id unit; // the annotation that gives it one, or 0
};

enum bs_jfr_role : uint8_t {
    BS_JFR_PLAIN,
    BS_JFR_SIMPLE, // reads as its one field
    BS_JFR_ANNOTATION,
    BS_JFR_UNIT_ANNOTATION,
    BS_JFR_EVENT
};

struct bs_jfr_type {
    const char *name;
    enum bs_jfr_role role;
    const struct bs_jfr_field *fields;
    size_t field_count;
    const char *label;
    const char *category; // within "Native Build"
};

extern const struct bs_jfr_type bs_jfr_types[BS_JFR_ID_COUNT];

// The event of each kind of span. Each has these fields, up to its own count.
extern const enum bs_jfr_id bs_jfr_span_events[BS_SPAN_KIND_COUNT];
enum bs_jfr_span_field : uint8_t {
    BS_JFR_SPAN_START,
    BS_JFR_SPAN_DURATION,
    BS_JFR_SPAN_THREAD,
    BS_JFR_SPAN_UNIT,
    BS_JFR_SPAN_PHASE,
    BS_JFR_SPAN_NAME,
    BS_JFR_SPAN_FUNCTION,
    BS_JFR_SPAN_CHANGED,
    BS_JFR_SPAN_FIELD_COUNT
};

// Whether a pass changed anything is a word, since a boolean cannot be unknown.
#define BS_JFR_CHANGED "yes"
#define BS_JFR_UNCHANGED "no"

// Appends the metadata record.
void bs_jfr_put_metadata(uint8_t **out);
