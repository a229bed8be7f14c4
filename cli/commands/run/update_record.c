#include "commands/run/update_record.h"

#include "recorder/records.h"
#include "util/array.h"
#include "util/path.h"

#include <unistd.h>

// Returns the path of the record.
static bs_string_id announce_change(const struct bs_session *session, bs_string_id output) {
    const bs_string_id path = bs_record_in(session->records, bs_path_join(session->root, output));
    if (session->preparation)
        bs_note_changed_record(&session->preparation->records, path);
    return path;
}

void bs_delete_record(const struct bs_session *session, bs_string_id output) {
    unlink(bs_unescape_string(announce_change(session, output)));
}

void bs_update_record(const struct bs_session *session, struct bs_report *record,
                      bs_string_id output, struct bs_error *error) {
    record->root = session->root;
    bs_save_record(announce_change(session, output), record, bs_write_plain_record, error);
    arrfree(record->units);
    arrfree(record->basic_units);
    arrfree(record->images);
    arrfree(record->other_images);
    bs_free_report(record);
}
