#include "output/html/html.h"

#include "model/checks.h"
#include "output/html/size_limit.h"
#include "storage/json.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef BS_PAGE

// All of the file but its document and its closing tags.
static const unsigned char page[] = {
#embed BS_PAGE
};

// Only "</" and "<!" mean anything to HTML inside a script element. In JSON they can stand only in
// a string, where an escape reads the same.
static void put_inert(FILE *out, const char *json) {
    for (const char *at = json; *at; at++) {
        if (at[0] == '<' && (at[1] == '/' || at[1] == '!'))
            (void)fputs("\\u003c", out);
        else
            (void)fputc_unlocked(*at, out);
    }
}

static json_t *build_check_titles(void) {
    json_t *titles = json_object();
    for (int kind = 0; kind < BS_KIND_COUNT; kind++)
        bs_json_set(titles, bs_kind_names[kind], json_string(bs_get_kind_title(kind)));
    return titles;
}

void bs_write_html(FILE *out, const char *view, json_t *document, struct bs_error *) {
    if (strcmp(view, "diff") == 0)
        bs_limit_diff_size(document);
    if (strcmp(view, "trend") == 0)
        bs_limit_trend_size(document);
    else
        bs_json_set(document, "check_titles", build_check_titles());
    char *json = bs_check_allocation(json_dumps(document, BS_DOCUMENT_STYLE));
    json_decref(document);
    (void)fwrite(page, 1, sizeof page, out);
    (void)fprintf(out, "<script id=\"document\" type=\"application/json\" data-view=\"%s\">", view);
    put_inert(out, json);
    (void)fputs("</script>\n</body>\n</html>\n", out);
    free(json);
}

#else

void bs_write_html([[maybe_unused]] FILE *out, [[maybe_unused]] const char *view, json_t *document,
                   struct bs_error *error) {
    json_decref(document);
    bs_set_error(
        error,
        "--format html is not in this buildstats, which was built with -DBUILDSTATS_HTML=OFF");
}

#endif
