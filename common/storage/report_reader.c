// Reads our JSON straight into the model. It streams through yajl, since a jansson tree of a large
// build takes several times the time and memory.
#include "storage/report_json.h"

#include "storage/array_shortcuts.h"
#include "storage/base64.h"
#include "storage/packed_tables.h"
#include "storage/shared_directives.h"
#include "storage/stored_columns.h"
#include "util/array.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { MAX_DEPTH = 64 };

enum location : uint8_t { SKIPPED, IN_STRUCT, IN_LIST, IN_TABLE, IN_COLUMN, IN_NAMES };

struct frame {
    enum location location;
    const struct bs_descriptor *descriptor; // whose fields the keys here name
    const struct bs_field *rows;            // the list or table, which `owner` holds
    void *owner;
    const struct bs_field *field; // named by the last key
};

enum special_key : uint8_t { ORDINARY, FORMAT, VERSION, NAMES, ROW_COUNT, PACKED_TABLES };

// A table's columns wait here until it ends, since its keys may come in any order.
struct column {
    const struct bs_field *field;
    ptrdiff_t first; // in `cells`
    ptrdiff_t count; // -1 when one number stands for every row
};

struct reader {
    struct bs_report *report;
    struct bs_error *error;
    struct frame frames[MAX_DEPTH];
    int depth;
    enum special_key key;
    bool ours;
    int64_t version;
    bs_string_id *names;
    bool names_complete;
    bool names_late; // a table came before them
    struct column *columns;
    int64_t *cells;
    int64_t *column; // the one being loaded
    int64_t claimed_rows;
    int unpacked;
    yajl_handle parser;
    FILE *in;
    unsigned char *slice;
    size_t offset;         // in the file, of what is parsed next
    size_t array_start;    // in the piece that yajl has, of the latest array that has a shortcut
    bool is_in_shortcut;   // yajl expects an element of that array
    struct bs_text *texts; // an array, for the shortcut
    struct bs_text skipped_text; // of the packed tables, in place of which yajl sees none
    size_t values;               // counts those that may be long
};

static struct frame *get_top_frame(struct reader *reader) {
    return &reader->frames[reader->depth];
}

static bool equals(const unsigned char *text, size_t length, const char *word) {
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool reject_type(struct reader *reader, const struct bs_field *field, const char *actual) {
    return bs_set_error(reader->error, "\"%s\" has a value of the wrong type: %s", field->name,
                        actual);
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    struct reader *reader = context;
    struct frame *frame = get_top_frame(reader);
    reader->key = ORDINARY;
    reader->values++;
    frame->field =
        frame->descriptor ? bs_find_field(frame->descriptor, (const char *)key, length) : nullptr;
    if (frame->field || !frame->descriptor)
        return true;
    if (frame->location == IN_TABLE && equals(key, length, "rows"))
        reader->key = ROW_COUNT;
    else if (reader->depth == 1 && equals(key, length, "format"))
        reader->key = FORMAT;
    else if (reader->depth == 1 && equals(key, length, "version"))
        reader->key = VERSION;
    else if (reader->depth == 1 && equals(key, length, "names"))
        reader->key = NAMES;
    else if (frame->descriptor == &bs_unit_descriptor && equals(key, length, BS_PACKED_KEY))
        reader->key = PACKED_TABLES;
    return true;
}

// What a cell of the field holds for the number.
static int64_t get_cell(struct reader *reader, const struct bs_field *field, double number) {
    int64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    if (field->type == BS_FIELD_REAL)
        return bits;
    if (!(fabs(number) <= (double)BS_MAX_STORED_NUMBER) || number != (double)(int64_t)number)
        return bs_set_error(reader->error, "\"%s\" holds %g, which is out of range", field->name,
                            number);
    return (int64_t)number;
}

static bool check_version(const struct reader *reader) {
    return !reader->ours || reader->version <= BS_FORMAT_VERSION ||
           bs_set_error(reader->error,
                        "it has format version %lld, and this buildstats reads up to version %d",
                        (long long)reader->version, BS_FORMAT_VERSION);
}

static int on_number(void *context, double number) {
    struct reader *reader = context;
    const struct frame *frame = get_top_frame(reader);
    if (frame->location == IN_COLUMN) {
        arrput(reader->cells, get_cell(reader, frame->field, number));
    } else if (frame->location == IN_NAMES || frame->location == IN_LIST) {
        bs_set_error(reader->error, "a list holds the stray number %g", number);
    } else if (reader->key == VERSION || reader->key == ROW_COUNT) {
        const int64_t count = number >= 0 && number <= INT32_MAX ? (int64_t)number : INT32_MAX;
        *(reader->key == VERSION ? &reader->version : &reader->claimed_rows) = count;
        check_version(reader);
    } else if (frame->field && frame->location == IN_TABLE) {
        arrput(reader->columns, ((struct column){frame->field, arrlen(reader->cells), -1}));
        arrput(reader->cells, get_cell(reader, frame->field, number));
    } else if (frame->field) {
        if (frame->field->type != BS_FIELD_INTEGER)
            return reject_type(reader, frame->field, bs_format("the number %g", number));
        const int64_t integer = get_cell(reader, frame->field, number);
        if (bs_check_range(frame->field, integer, reader->error))
            bs_field_set_number(frame->field, frame->owner, integer);
    }
    return !bs_has_error(reader->error);
}

static int on_integer(void *context, long long number) {
    return on_number(context, (double)number);
}

static int on_bool(void *context, int value) {
    const struct frame *frame = get_top_frame(context);
    if (frame->location == IN_STRUCT && frame->field && frame->field->type == BS_FIELD_BOOL)
        bs_field_set_number(frame->field, frame->owner, value);
    else if (frame->field)
        return reject_type(context, frame->field, value ? "true" : "false");
    return true;
}

static void set_text(struct reader *reader, const struct bs_field *field, void *owner,
                     bs_string_id text) {
    if (field->type == BS_FIELD_ENUM)
        bs_field_set_number(field, owner, bs_decode_enum(field, text, reader->error));
    else if (bs_field_is_string_id(field))
        *(bs_string_id *)bs_field_get_address(field, owner) = text;
    else
        reject_type(reader, field, "a string");
}

static void read_ids(struct reader *reader, const struct bs_field *column, const char *digits,
                     size_t length) {
    enum { DIGITS = BS_DIGEST_BITS / BS_DIGIT_BITS };
    const size_t count = length / DIGITS;
    if (length % DIGITS)
        bs_set_error(reader->error, "\"%s\" has %zu digits, which is no multiple of %d",
                     column->name, length, DIGITS);
    arrput(reader->columns, ((struct column){column, arrlen(reader->cells), (ptrdiff_t)count}));
    for (size_t row = 0; row < count; row++)
        arrput(reader->cells,
               (int64_t)bs_take_base64(digits + (row * DIGITS), DIGITS, reader->error));
}

static int on_string(void *context, const unsigned char *bytes, size_t length) {
    struct reader *reader = context;
    const struct frame *frame = get_top_frame(reader);
    const char *text = (const char *)bytes;
    reader->values++;
    if (frame->location == IN_NAMES) {
        arrput(reader->names, bs_intern_bytes(text, strnlen(text, length)));
    } else if (reader->key == FORMAT) {
        reader->ours = equals(bytes, length, BS_FORMAT_NAME);
        return reader->ours && check_version(reader);
    } else if (reader->key == PACKED_TABLES) {
        // One for each file, so that a small file cannot fill the memory.
        if (reader->unpacked++)
            return bs_set_error(reader->error, "it has packed tables more than once");
        const struct bs_text packed =
            reader->skipped_text.bytes ? reader->skipped_text : (struct bs_text){text, length};
        bs_unpack_tables(packed.bytes, packed.length, frame->owner, reader->error);
    } else if (frame->field && frame->location == IN_TABLE && frame->field->is_id_column) {
        read_ids(reader, frame->field, text, length);
    } else if (frame->field && frame->location == IN_STRUCT) {
        set_text(reader, frame->field, frame->owner, bs_intern_bytes(text, strnlen(text, length)));
    } else if (frame->field) {
        reject_type(reader, frame->field, "a string");
    }
    return !bs_has_error(reader->error);
}

static int push_frame(struct reader *reader, struct frame frame) {
    if (reader->depth + 1 == MAX_DEPTH)
        return bs_set_error(reader->error, "it nests deeper than the limit of %d levels",
                            MAX_DEPTH);
    reader->frames[++reader->depth] = frame;
    reader->key = ORDINARY;
    return true;
}

static int on_object(void *context) {
    struct reader *reader = context;
    const struct frame *frame = get_top_frame(reader);
    const struct bs_field *field = frame->field;
    if (reader->depth == 0)
        return push_frame(reader, (struct frame){IN_STRUCT, .descriptor = &bs_report_descriptor,
                                                 .owner = reader->report});
    if (frame->location == IN_LIST) {
        void *row = bs_field_add_rows(frame->rows, frame->owner, 1);
        bs_reset_struct(frame->rows->descriptor, row);
        return push_frame(
            reader, (struct frame){IN_STRUCT, .descriptor = frame->rows->descriptor, .owner = row});
    }
    if (!field)
        return push_frame(reader, (struct frame){SKIPPED});
    if (field->type == BS_FIELD_GROUP)
        return push_frame(reader,
                          (struct frame){IN_STRUCT, .descriptor = field->descriptor,
                                         .owner = bs_field_get_address(field, frame->owner)});
    if (!bs_field_is_table(field))
        return reject_type(reader, field, "an object");
    reader->names_late |= !reader->names_complete;
    if (!reader->names_complete)
        return push_frame(reader, (struct frame){SKIPPED});
    arrsetlen(reader->columns, 0);
    arrsetlen(reader->cells, 0);
    reader->claimed_rows = BS_UNAVAILABLE;
    return push_frame(reader, (struct frame){IN_TABLE, .descriptor = field->descriptor,
                                             .rows = field, .owner = frame->owner});
}

static int on_array(void *context) {
    struct reader *reader = context;
    const struct frame *frame = get_top_frame(reader);
    const struct bs_field *field = frame->field;
    if (reader->depth == 0)
        return false;
    if (reader->key == NAMES && !reader->names_complete) {
        reader->array_start = yajl_get_bytes_consumed(reader->parser);
        return push_frame(reader, (struct frame){IN_NAMES});
    }
    if (!field)
        return push_frame(reader, (struct frame){SKIPPED});
    if (frame->location == IN_TABLE) {
        arrput(reader->columns, ((struct column){field, arrlen(reader->cells), 0}));
        if (field->type != BS_FIELD_REAL)
            reader->array_start = yajl_get_bytes_consumed(reader->parser);
        return push_frame(reader, (struct frame){IN_COLUMN, .field = field});
    }
    if (field->type != BS_FIELD_LIST)
        return reject_type(reader, field, "an array");
    return push_frame(reader, (struct frame){IN_LIST, .rows = field, .owner = frame->owner});
}

static bool fill_table(struct reader *reader, const struct frame *table) {
    const ptrdiff_t count = reader->claimed_rows;
    bool backed = count == 0;
    bs_each (column, reader->columns) {
        if (column->count >= 0 && column->count != count)
            return bs_set_error(reader->error,
                                "the column \"%s\" of \"%s\" has %td cells for %td rows",
                                column->field->name, table->rows->name, column->count, count);
        backed |= column->count == count;
    }
    if (count < 0 || !backed)
        return bs_set_error(reader->error, "the table \"%s\" lacks its rows", table->rows->name);
    bs_reset_field_table(table->rows, table->owner, (size_t)count);
    arrsetlen(reader->column, (size_t)count);
    bs_each (column, reader->columns) {
        for (ptrdiff_t row = 0; row < count; row++)
            reader->column[row] = reader->cells[column->first + (column->count < 0 ? 0 : row)];
        if (!bs_load_column(table->rows, table->owner, column->field, reader->names, reader->column,
                            reader->error))
            return false;
    }
    return true;
}

static void finish_unit(struct bs_unit *unit, struct bs_error *error) {
    if (!bs_validate_fields(&bs_unit_descriptor, unit, error))
        return;
    bs_unit_absorb_assembler(unit);
    bs_compress_tables(&bs_unit_descriptor, unit);
}

static int on_end(void *context) {
    struct reader *reader = context;
    const struct frame *frame = get_top_frame(reader);
    if (frame->location == IN_TABLE)
        fill_table(reader, frame);
    else if (frame->location == IN_COLUMN)
        arrlast(reader->columns).count = arrlen(reader->cells) - arrlast(reader->columns).first;
    else if (frame->location == IN_NAMES)
        reader->names_complete = true;
    else if (frame->descriptor == &bs_unit_descriptor && !reader->names_late)
        finish_unit(frame->owner, reader->error);
    else if (frame->descriptor == &bs_image_descriptor && !reader->names_late)
        bs_validate_fields(frame->descriptor, frame->owner, reader->error);
    reader->values++;
    reader->depth--;
    reader->key = ORDINARY;
    return !bs_has_error(reader->error);
}

// yajl does not check its allocations, so ours must not return null.
static void *reallocate_block([[maybe_unused]] void *context, void *block, size_t bytes) {
    return bs_resize(block, bytes);
}

static void *allocate_block(void *context, size_t bytes) {
    return reallocate_block(context, nullptr, bytes);
}

static void release_block([[maybe_unused]] void *context, void *block) {
    free(block);
}

static size_t take_shortcut(struct reader *reader, const unsigned char *start,
                            const unsigned char *end) {
    if (get_top_frame(reader)->location == IN_COLUMN)
        return bs_take_leading_integers(start, end, &reader->cells);
    const size_t length = bs_take_leading_strings(start, end, &reader->texts);
    bs_intern_all(reader->texts, &reader->names);
    return length;
}

// Gives yajl the slice in pieces that end where an array may start, and takes the array's leading
// elements past it. `reader->offset` advances to an error, or else to the slice's end; but if more
// follows, the start of an element that the shortcut may take is left for the next slice.
static yajl_status parse_slice(struct reader *reader, size_t length, bool is_last) {
    enum { MAX_CARRIED_BYTES = 4096 };
    const unsigned char *const end = reader->slice + length;
    // They are most of a record, which is mostly one slice.
    const struct bs_text packed =
        reader->offset || !is_last
            ? (struct bs_text){}
            : bs_find_plain_string(reader->slice, end, "\"" BS_PACKED_KEY "\":\"");
    const unsigned char *const packed_start = (const unsigned char *)packed.bytes;
    reader->skipped_text = (struct bs_text){};
    for (const unsigned char *at = reader->slice; at < end;) {
        size_t taken_length = 0;
        if (reader->is_in_shortcut) {
            taken_length = take_shortcut(reader, at, end);
            reader->values++;
            reader->is_in_shortcut =
                !is_last && end - at - (ptrdiff_t)taken_length < MAX_CARRIED_BYTES;
            if (reader->is_in_shortcut) {
                reader->offset += taken_length;
                break;
            }
        } else if (at == packed_start && reader->key == PACKED_TABLES &&
                   !reader->skipped_text.bytes) {
            reader->skipped_text = packed;
            taken_length = packed.length;
        } else {
            taken_length =
                bs_find_member_array(at, packed_start && at < packed_start ? packed_start : end);
            reader->array_start = 0;
            const yajl_status status = yajl_parse(reader->parser, at, taken_length);
            if (status != yajl_status_ok) {
                reader->offset += yajl_get_bytes_consumed(reader->parser);
                return status;
            }
            reader->is_in_shortcut = reader->array_start == taken_length;
        }
        at += taken_length;
        reader->offset += taken_length;
    }
    return yajl_status_ok;
}

// yajl reads a value anew with each slice that it spans, so slices grow while no value ends.
static bool feed_parser(struct reader *reader) {
    enum { FIRST_SLICE = 1U << 17U };
    const size_t longest_value = (size_t)1 << 30U;
    reader->offset = 0;
    reader->is_in_shortcut = false;
    for (size_t capacity = FIRST_SLICE, length = 0;;) {
        reader->slice = bs_resize(reader->slice, capacity);
        length += fread(reader->slice + length, 1, capacity - length, reader->in);
        if (ferror(reader->in))
            return bs_set_error(reader->error, "%s", strerror(errno));
        const size_t values_before = reader->values;
        const size_t offset_before = reader->offset;
        const yajl_status status = parse_slice(reader, length, length < capacity);
        if (status == yajl_status_error)
            bs_set_error(reader->error, "it is not valid JSON");
        if (bs_has_error(reader->error))
            return bs_prefix_error(reader->error, "at offset %zu: ", reader->offset);
        if (status != yajl_status_ok || length < capacity)
            return status == yajl_status_ok;
        const size_t taken_length = reader->offset - offset_before;
        length -= taken_length;
        memmove(reader->slice, reader->slice + taken_length, length);
        if (reader->values == values_before && (capacity *= 2) > longest_value)
            return bs_set_error(reader->error,
                                "it has a value that is longer than the limit of 1 GiB");
    }
}

static bool parse_report(struct reader *reader) {
    BS_SUSPEND_BOUNDARY();
    static const yajl_callbacks callbacks = {
        .yajl_boolean = on_bool,
        .yajl_integer = on_integer,
        .yajl_double = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    yajl_handle parser = reader->parser = yajl_alloc(
        &callbacks, &(yajl_alloc_funcs){allocate_block, reallocate_block, release_block, nullptr},
        reader);
    // Making a name checks the encoding.
    yajl_config(parser, yajl_dont_validate_strings, true);
    rewind(reader->in);
    if (feed_parser(reader) && yajl_complete_parse(parser) != yajl_status_ok)
        bs_set_error(reader->error, "unexpected end of file at offset %zu", reader->offset);
    yajl_free(parser);
    return !bs_has_error(reader->error);
}

static bool read_report(struct reader *reader) {
    if (!parse_report(reader) || !reader->ours)
        return false;
    if (!reader->names_complete)
        return bs_set_error(reader->error, "it lacks its list of names");
    // A tool that sorts keys puts the images before the names. Their tables need a second pass.
    if (reader->names_late) {
        bs_free_report(reader->report);
        *reader->report = bs_create_report();
        reader->names_late = false;
        reader->unpacked = 0;
        if (!parse_report(reader))
            return false;
    }
    if (reader->version < 1)
        return bs_set_error(reader->error, "it lacks its format version");
    return bs_validate_steps(reader->report, reader->error) &&
           bs_expand_directives(reader->report, reader->error);
}

bool bs_read_report(FILE *in, struct bs_report *report, struct bs_error *error) {
    *report = bs_create_report();
    struct reader reader = {.report = report, .error = error, .in = in};
    const bool is_read = read_report(&reader);
    (void)fclose(in);
    free(reader.slice);
    arrfree(reader.names);
    arrfree(reader.texts);
    arrfree(reader.columns);
    arrfree(reader.cells);
    arrfree(reader.column);
    if (!is_read)
        bs_free_report(report);
    return is_read;
}

bool bs_parse_report(const char *bytes, size_t length, struct bs_report *report,
                     struct bs_error *error) {
    // Another program's JSON may use our keys with other types, and is not ours to complain about.
    static const char signature[] = "\"" BS_FORMAT_NAME "\"";
    return memmem(bytes, length, signature, strlen(signature)) &&
           bs_read_report(bs_check_allocation(fmemopen((void *)bytes, length, "r")), report, error);
}
