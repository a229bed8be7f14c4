// One rule's text.
#include "analysis/gate/rules.h"

#include "export/metrics/metrics.h"
#include "util/array.h"

#include <ctype.h>
#include <string.h>

// Reads what word processors and chat programs make of a rule as the rule.
static bs_string_id normalize_name(const char *text) {
    static const char *const spellings[][2] = {{"≤", "<="}, {"≥", ">="},     {"−", "-"},
                                               {"–", "-"},  {"\u00A0", " "}, {"\u202F", " "}};
    char *plain = nullptr;
    while (*text) {
        const char *piece = text;
        size_t taken = 1;
        bs_each_fixed (spelling, spellings) {
            if (bs_starts_with(text, (*spelling)[0])) {
                piece = (*spelling)[1];
                taken = strlen((*spelling)[0]);
            }
        }
        const size_t length = piece == text ? 1 : strlen(piece);
        memcpy(arraddnptr(plain, length), piece, length);
        text += taken;
    }
    const bs_string_id name = bs_intern_bytes(plain ? plain : "", arrlenu(plain));
    arrfree(plain);
    return name;
}

bs_string_id bs_trim_text(const char *start, size_t length) {
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    for (; length && isspace((unsigned char)*start); length--)
        start++;
    return bs_intern_bytes(start, length);
}

static bool apply_unit(struct bs_bound *bound, bs_string_id unit, struct bs_error *error) {
    static const struct {
        const char *name;
        enum bs_dimension dimension;
        double scale;
    } units[] = {
        {"", BS_PLAIN, 1},
        {"%", BS_PERCENT, 1},
        {"B", BS_IN_BYTES, 1},
        {"kB", BS_IN_BYTES, 1e3},
        {"MB", BS_IN_BYTES, 1e6},
        {"GB", BS_IN_BYTES, 1e9},
        {"KiB", BS_IN_BYTES, 0x1p10},
        {"MiB", BS_IN_BYTES, 0x1p20},
        {"GiB", BS_IN_BYTES, 0x1p30},
        {"ms", BS_IN_SECONDS, 1e-3},
        {"s", BS_IN_SECONDS, 1},
        {"min", BS_IN_SECONDS, 60},
    };
    bs_each_fixed (known, units) {
        if (strcasecmp(known->name, unit) == 0) {
            bound->dimension = known->dimension;
            bound->amount *= known->scale;
            return true;
        }
    }
    if (*unit == ',' || *unit == '.' || *unit == '\'' || isdigit((unsigned char)*unit))
        return bs_set_error(
            error, "write a number without grouping and with a decimal point, as 1500 or 1.5");
    return bs_set_error(
        error, "\"%s\" is not a unit; there are %%, B, kB, MB, GB, KiB, MiB, GiB, ms, s and min",
        unit);
}

// A bound without a sign takes that of the one before it.
static bool parse_bound(bs_string_id text, char *sign, struct bs_bound *result,
                        struct bs_error *error) {
    const double largest = 0x1p53;
    if (*text == '+' || *text == '-')
        *sign = *text++;
    text += strspn(text, " \t");
    if (!isdigit((unsigned char)text[*text == '.']) || strncasecmp(text, "0x", 2) == 0)
        return bs_set_error(error, "the bound must be a number, as 1MiB or +2%%");
    char *end = nullptr;
    struct bs_bound bound = {strtod(text, &end), .relative = *sign != '\0'};
    if (!apply_unit(&bound, bs_trim_text(end, strlen(end)), error))
        return false;
    if (bound.amount > largest)
        return bs_set_error(error, "the bound is too large");
    if (bound.dimension == BS_PERCENT && !bound.relative)
        return bs_set_error(error,
                            "a percentage is of the baseline, so it needs a sign, as +2%% or -2%%");
    bound.amount *= *sign == '-' ? -1 : 1;
    *result = bound;
    return true;
}

bool bs_parse_size(const char *text, int64_t *bytes, struct bs_error *error) {
    struct bs_bound bound = {};
    if (!parse_bound(bs_intern(text), &(char){}, &bound, error))
        return false;
    *bytes = (int64_t)bound.amount;
    return (bound.dimension == BS_IN_BYTES && !bound.relative && *bytes > 0) ||
           bs_set_error(error, "it must be a size with its unit, as 8GiB");
}

bs_string_id bs_to_lower_case(const char *text) {
    char *lower = bs_check_allocation(strdup(text));
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const bs_string_id name = bs_trim_text(lower, strlen(lower));
    free(lower);
    return name;
}

static bool parse_rule(struct bs_rule *rule, struct bs_error *error) {
    const char *text = normalize_name(rule->text);
    const char *relation = text + strcspn(text, "<>");
    if (!*relation || relation[1] != '=')
        return bs_set_error(
            error, "a rule is a metric, <= or >=, and a bound, as image_details.total_bytes<=+2%%");
    rule->is_maximum = *relation == '<';
    const bs_string_id subject = bs_trim_text(text, (size_t)(relation - text));
    const char *slash = strrchr(subject, '/');
    rule->image = slash ? bs_trim_text(subject, (size_t)(slash - subject)) : nullptr;
    rule->metric = bs_get_current_metric_name(bs_to_lower_case(slash ? slash + 1 : subject));
    if (!*rule->metric)
        return bs_set_error(error, "it names no metric");
    char sign = '\0';
    for (const char *at = relation + 1; *at;) {
        if (rule->bound_count == bs_count(rule->bounds))
            return bs_set_error(error, "it has more than %zu bounds", bs_count(rule->bounds));
        const bool tightens = *at == '&';
        const size_t length = strcspn(++at, "|&");
        if (!parse_bound(bs_trim_text(at, length), &sign, &rule->bounds[rule->bound_count], error))
            return false;
        rule->bounds[rule->bound_count++].tightens = tightens;
        at += length;
    }
    return true;
}

bool bs_parse_rule(const char *text, struct bs_rule *rule, struct bs_error *error) {
    enum { MAX_LENGTH = 500 };
    if (strlen(text) > MAX_LENGTH)
        return bs_set_error(error, "a rule has at most %d characters", MAX_LENGTH);
    *rule = (struct bs_rule){.text = bs_trim_text(text, strlen(text))};
    return parse_rule(rule, error) || bs_prefix_error(error, "in the rule \"%s\", ", rule->text);
}

// The floor of 8 KiB would be much of a small image, so there it is a tenth, down to 512 bytes.
#define SIZE_BOUND "<=+2%|10%&8KiB|512B"

// Each pairs a share with an amount, since a share alone is noisy on a small number.
void bs_add_default_rules(struct bs_rule **rules) {
    static const char *const defaults[] = {
        "coverage.unrecorded_objects<=+0",
        BS_UNRECORDED_LINKS_METRIC "<=0",
        "memory.flash_bytes" SIZE_BOUND,
        "memory.ram_bytes" SIZE_BOUND,
        "regions.*.bytes" SIZE_BOUND,
        "image_details.code_area.bytes" SIZE_BOUND,
        "image_details.image_heap.bytes" SIZE_BOUND,
        "image_details.bss_bytes" SIZE_BOUND,
        "objects.*_bytes" SIZE_BOUND,
        BS_WORK_METRIC "<=+2%|100",
        "analysis_results.methods.total<=+2%|200",
        "analysis_results.methods.reachable<=+5%|100",
        "total_*_after_high_tier<=+5%|10",
        "virtual_calls.virtual<=+5%|10",
        "virtual_calls.lost<=0",
    };
    bs_each_fixed (text, defaults) {
        bs_parse_rule(*text, arraddnptr(*rules, 1), &(struct bs_error){});
        arrlast(*rules).is_default = true;
    }
}

bool bs_rule_is_glob(const struct bs_rule *rule) {
    return strpbrk(rule->metric, "*?[");
}

bool bs_rule_is_relative(const struct bs_rule *rule) {
    for (int i = 0; i < rule->bound_count; i++)
        if (rule->bounds[i].relative)
            return true;
    return false;
}
