// The findings of `check` on their source lines: SARIF 2.1.0, GitHub's workflow commands, and
// GitLab's Code Quality report.
#include "output/changes/gate_output.h"

#include "storage/json.h"
#include "util/array.h"

#include <ctype.h>
#include <sys/param.h>

enum severity : uint8_t { SEVERITY_ERROR, SEVERITY_NOTE };

struct annotation {
    bs_string_id rule;
    bs_string_id title;
    bs_string_id text;
    bs_string_id identity; // the same in later runs of one change
    enum severity severity;
    struct bs_source_location location;
    bs_string_id image;  // or null
    bs_string_id waiver; // or null
};

static struct annotation *list_annotations(const struct bs_gate *gate) {
    struct annotation *annotations = nullptr;
    BS_AUTO_ARRAY struct bs_gate_message *messages = bs_list_gate_messages(gate);
    bs_each (message, messages) {
        const struct bs_finding *finding = message->finding;
        arrput(annotations, ((struct annotation){
                                finding->metric, message->headline, message->text,
                                bs_format("%s\n%s", message->headline, finding->rule->text),
                                finding->waiver ? SEVERITY_NOTE : SEVERITY_ERROR, finding->location,
                                bs_get_subject_name(finding->subject), finding->waiver}));
    }
    struct bs_page page = bs_build_gate_page(gate);
    bs_each (line, page.lines)
        if (bs_starts_with(line->text, "Unproven"))
            arrput(annotations, ((struct annotation){bs_intern("unproven"), "Unproven limits",
                                                     line->text, line->text}));
    bs_free_page(&page);
    return annotations;
}

// Percent-encodes each byte that `should_encode`.
static bs_string_id encode_text(const char *text, bool (*should_encode)(unsigned char)) {
    static const char digits[] = "0123456789ABCDEF";
    BS_AUTO_ARRAY char *encoded = nullptr;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (should_encode(*at))
            memcpy(arraddnptr(encoded, 3), (char[]){'%', digits[*at >> 4U], digits[*at & 0xFU]}, 3);
        else
            arrput(encoded, (char)*at);
    }
    return bs_intern_bytes(encoded ? encoded : "", arrlenu(encoded));
}

static bool is_reserved_in_uri(unsigned char character) {
    return !isalnum(character) && !strchr("-._~/", character);
}

static bool is_reserved_in_message(unsigned char character) {
    return strchr("%\r\n", character);
}

static bool is_reserved_in_property(unsigned char character) {
    return strchr("%\r\n:,", character);
}

// Two of the formats need a file, so a finding that has none is put on its image.
static bs_string_id get_path(const struct annotation *annotation) {
    return annotation->location.file ? annotation->location.file
           : annotation->image       ? annotation->image
                                     : "buildstats-out";
}

static bs_string_id get_fingerprint(const struct annotation *annotation) {
    return bs_format("%011llx", (unsigned long long)bs_get_string_digest(annotation->identity));
}

// In SARIF's plain text, brackets make links and braces placeholders.
static bs_string_id escape_sarif_text(const char *text) {
    BS_AUTO_ARRAY char *escaped = nullptr;
    for (const char *at = text; *at; at++) {
        if (strchr("[]{}", *at))
            arrput(escaped, strchr("[]", *at) ? '\\' : *at);
        arrput(escaped, *at);
    }
    return bs_intern_bytes(escaped, arrlenu(escaped));
}

json_t *bs_build_sarif_json(const struct bs_gate *gate) {
    BS_AUTO_ARRAY struct annotation *annotations = list_annotations(gate);
    json_t *rules = json_array();
    json_t *results = json_array();
    struct bs_hash_map rule_ids = {};
    bs_each (annotation, annotations) {
        const bool is_metric = strcmp(annotation->rule, "unproven") != 0;
        if (bs_map_add(&rule_ids, bs_pointer_key(annotation->rule)))
            bs_json_append(
                rules,
                json_pack("{ss s{ss} s{ss}}", "id", annotation->rule, "shortDescription", "text",
                          is_metric
                              ? bs_format("Limit on %s", bs_get_metric_title(annotation->rule))
                              : annotation->title,
                          "fullDescription", "text",
                          is_metric ? bs_get_metric_definition(annotation->rule)->description
                                    : "Unrecorded work leaves limits open."));
        json_t *result = bs_json_append(
            results,
            json_pack("{ss ss s{ss} s[{s{s{ss} s{si}}}] s{ss}}", "ruleId", annotation->rule,
                      "level", annotation->severity == SEVERITY_ERROR ? "error" : "note", "message",
                      "text", escape_sarif_text(annotation->text), "locations", "physicalLocation",
                      "artifactLocation", "uri",
                      encode_text(bs_unescape_string(get_path(annotation)), is_reserved_in_uri),
                      "region", "startLine", MAX(annotation->location.line, 1),
                      "partialFingerprints", "buildstats/v1", get_fingerprint(annotation)));
        if (annotation->waiver)
            bs_json_set(
                result, "suppressions",
                json_pack("[{ss ss}]", "kind", "external", "justification", annotation->waiver));
    }
    bs_map_free(&rule_ids);
    return json_pack("{ss ss s[{s{s{ss ss so}} so}]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     "tool", "driver", "name", "buildstats", "version", BS_VERSION, "rules", rules,
                     "results", results);
}

json_t *bs_build_code_quality_json(const struct bs_gate *gate) {
    BS_AUTO_ARRAY struct annotation *annotations = list_annotations(gate);
    json_t *issues = json_array();
    bs_each (annotation, annotations)
        bs_json_append(issues, json_pack("{ss ss ss ss s{ss s{si}}}", "description",
                                         annotation->text, "check_name", annotation->rule,
                                         "fingerprint", get_fingerprint(annotation), "severity",
                                         annotation->severity == SEVERITY_ERROR ? "major" : "info",
                                         "location", "path", get_path(annotation), "lines", "begin",
                                         MAX(annotation->location.line, 1)));
    return issues;
}

void bs_write_github_annotations(FILE *out, const void *gate, struct bs_error *) {
    BS_AUTO_ARRAY struct annotation *annotations = list_annotations(gate);
    bs_each (annotation, annotations) {
        const struct bs_source_location *location = &annotation->location;
        (void)fputs(annotation->severity == SEVERITY_ERROR ? "::error " : "::notice ", out);
        if (location->file)
            (void)fprintf(out, "file=%s,line=%d,",
                          encode_text(location->file, is_reserved_in_property),
                          MAX(location->line, 1));
        (void)fprintf(out, "title=%s::%s\n",
                      encode_text(annotation->title, is_reserved_in_property),
                      encode_text(annotation->text, is_reserved_in_message));
    }
}
