// The rules of `check`, from the command line, a limits file, or Quarkus's metrics properties.
#pragma once

#include "export/metrics/metric_registry.h"
#include "util/error.h"
#include "util/string_id.h"

enum bs_dimension : uint8_t { BS_PLAIN, BS_PERCENT, BS_IN_BYTES, BS_IN_SECONDS };

struct bs_bound {
    double amount; // negative after a minus sign
    enum bs_dimension dimension;
    bool relative;
    bool tightens; // it follows a "&", so the stricter of it and the bound before it holds
};

struct bs_rule {
    bs_string_id text;
    bs_string_id image;  // a glob, or null for every image
    bs_string_id metric; // a name or a glob
    bool is_maximum;
    bool is_default; // so it passes over what a build does not have
    int bound_count;
    struct bs_bound bounds[4]; // the laxest holds, but for `tightens`
};

bool bs_parse_rule(const char *text, struct bs_rule *rule, struct bs_error *error);
// A size as a rule has it, as "8GiB".
bool bs_parse_size(const char *text, int64_t *bytes, struct bs_error *error);
// Appends to the array.
void bs_add_default_rules(struct bs_rule **rules);

bool bs_rule_is_glob(const struct bs_rule *rule);
bool bs_rule_is_relative(const struct bs_rule *rule);

// Without the white space at either end.
bs_string_id bs_trim_text(const char *start, size_t length);
bs_string_id bs_to_lower_case(const char *text);
