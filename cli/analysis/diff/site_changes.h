// The source sites that lost or won devirtualization, and those that gained a runtime check.
#pragma once

#include "analysis/diff/subjects.h"

enum bs_site_event : uint8_t {
    BS_LOST_DEVIRTUALIZATION,
    BS_GAINED_CHECK,
    BS_NEW_VIRTUAL_CALL,
    BS_WON_DEVIRTUALIZATION,
};
extern const char *const bs_site_event_names[];

struct bs_site_change {
    struct bs_site site;   // of the new build
    bs_string_id function; // its symbol, or null
    enum bs_site_event event;
    enum bs_outcome before; // unknown for a site that is new
    enum bs_outcome after;
};

// An array, in the order of the events above and then by place. Edits move lines, so sites pair by
// their order within their function.
struct bs_site_change *bs_find_site_changes(const struct bs_subject *subject);

// As "shape.cc:12".
bs_string_id bs_format_site_location(const struct bs_site *site);

// As "the call through Shape was bound by the front end, and is now virtual".
bs_string_id bs_describe_site_change(const struct bs_site_change *change);
