#include "storage/packed_tables.h"

#include "model/column_table.h"
#include "storage/base64.h"
#include "storage/stored_columns.h"
#include "util/array.h"
#include "util/run_length.h"
#include "util/string_pool.h"

#include <pthread.h>
#include <string.h>
#include <zstd.h>

// Of a unit's tables in memory. The largest real ones have a few MiB.
static const uint64_t max_bytes = UINT64_C(256) << 20U;

static bool check_size(uint64_t bytes, struct bs_error *error) {
    return bytes <= max_bytes ||
           bs_set_error(error, "a unit's tables claim %llu bytes, more than the limit of %d MiB",
                        (unsigned long long)bytes, (int)(max_bytes >> 20U));
}

enum : uint8_t { MARK_OF_VALUES = 1, MARK_OF_DIFFERENCES = 2 };

static enum bs_run_coding get_coding(const struct bs_field *column) {
    return column->is_ascending || bs_field_is_text(column) ? BS_AS_DELTAS : BS_AS_VALUES;
}

static void put_text(uint8_t **out, const char *text) {
    bs_put_bytes(out, text, strlen(text) + 1);
}

static bool put_tables(uint8_t **out, const struct bs_unit *unit, struct bs_string_list *list,
                       struct bs_error *error) {
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    uint64_t bytes = 0;
    bs_each_field (table, &bs_unit_descriptor) {
        const size_t row_count = bs_field_is_table(table) ? bs_field_count_rows(table, unit) : 0;
        if (!row_count)
            continue;
        if (!check_size(bytes += row_count * table->descriptor->size, error))
            return false;
        put_text(out, table->name);
        bs_put_number(out, row_count);
        bs_each_field (column, table->descriptor) {
            arrput(*out, get_coding(column) == BS_AS_DELTAS ? MARK_OF_DIFFERENCES : MARK_OF_VALUES);
            put_text(out, column->name);
            bs_store_column(table, unit, column, list, &cells);
            bs_put_runs(out, get_coding(column), cells, arrlenu(cells));
        }
        put_text(out, "");
    }
    return true;
}

static uint8_t *compress_frame(const uint8_t *plain, struct bs_error *error) {
    // Clearing a larger hash table would take longer than compressing a small record. A large one
    // is from a long compile, which can spare 0.4 ms to make it 8% smaller.
    enum {
        SMALL_RECORD = 16384,
        SMALL_HASH_LOG = 12,
        LARGE_RECORD = 28672,
        FAST_LEVEL = 1,
        THOROUGH_LEVEL = 5
    };
    if (!check_size(arrlenu(plain), error))
        return nullptr;
    uint8_t *frame = nullptr;
    arrsetlen(frame, ZSTD_compressBound(arrlenu(plain)));
    ZSTD_CCtx *context = bs_check_allocation(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel,
                           arrlen(plain) < LARGE_RECORD ? FAST_LEVEL : THOROUGH_LEVEL);
    if (arrlen(plain) < SMALL_RECORD)
        ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, SMALL_HASH_LOG);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    ZSTD_CCtx_refPrefix(context, bs_packing_dictionary, bs_packing_dictionary_bytes);
    const size_t length = ZSTD_compress2(context, frame, arrlenu(frame), plain, arrlenu(plain));
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(length))
        bs_set_error(error, "cannot compress the record: %s", ZSTD_getErrorName(length));
    else
        arrsetlen(frame, length);
    return frame;
}

char *bs_pack_tables(const struct bs_unit *unit, struct bs_error *error) {
    struct bs_string_list list = {};
    uint8_t *tables = nullptr;
    put_tables(&tables, unit, &list, error);
    uint8_t *plain = nullptr;
    bs_put_number(&plain, arrlenu(list.names));
    bs_each (name, list.names)
        put_text(&plain, *name);
    bs_put_bytes(&plain, tables, arrlenu(tables));
    uint8_t *frame = compress_frame(plain, error);
    char *text = bs_has_error(error) ? nullptr : bs_encode_base64(frame, arrlenu(frame));
    arrfree(frame);
    arrfree(plain);
    arrfree(tables);
    bs_free_string_list(&list);
    return text;
}

static pthread_key_t context_key;

static void free_context(void *context) {
    ZSTD_freeDCtx(context);
}

static void create_context_key(void) {
    if (pthread_key_create(&context_key, free_context) != 0)
        bs_raise_out_of_memory();
}

// One for each thread. Making one asks the processor for its features, which is slow in a virtual
// machine.
static ZSTD_DCtx *get_decompression_context(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_context_key);
    if (!pthread_getspecific(context_key))
        pthread_setspecific(context_key, bs_check_allocation(ZSTD_createDCtx()));
    return bs_check_allocation(pthread_getspecific(context_key));
}

// Returns an array.
static uint8_t *decompress_frame(const uint8_t *frame, struct bs_error *error) {
    const size_t length = ZSTD_findFrameCompressedSize(frame, arrlenu(frame));
    const uint64_t claimed = ZSTD_getFrameContentSize(frame, arrlenu(frame));
    if (ZSTD_isError(length) || claimed >= ZSTD_CONTENTSIZE_ERROR || !claimed)
        bs_set_error(error, "its %zu bytes are not a whole zstd frame", arrlenu(frame));
    if (bs_has_error(error) || !check_size(claimed, error))
        return nullptr;
    uint8_t *plain = nullptr;
    arrsetlen(plain, claimed);
    const size_t actual =
        ZSTD_decompress_usingDict(get_decompression_context(), plain, claimed, frame, length,
                                  bs_packing_dictionary, bs_packing_dictionary_bytes);
    if (actual != claimed)
        bs_set_error(error, "%s", ZSTD_getErrorName(actual));
    return plain;
}

struct table_reader {
    struct bs_cursor in;
    struct bs_unit *unit;
    bs_string_id *names; // an array
    int64_t *cells;      // an array
    uint64_t total_bytes;
};

static bool reserve_bytes(struct table_reader *reader, uint64_t count, size_t size) {
    return check_size(count, reader->in.error) &&
           check_size(reader->total_bytes += count * size, reader->in.error);
}

static const struct bs_field *find_field(const struct bs_descriptor *descriptor,
                                         struct bs_cursor key) {
    return descriptor
               ? bs_find_field(descriptor, (const char *)key.at, bs_count_remaining_bytes(key))
               : nullptr;
}

// Removes the encoding from the start of `key`. Format version 2 has none, and used differences for
// these columns.
static enum bs_run_coding take_coding(const struct bs_field *table, struct bs_cursor *key) {
    if (*key->at == MARK_OF_VALUES || *key->at == MARK_OF_DIFFERENCES)
        return bs_take_byte(key) == MARK_OF_DIFFERENCES ? BS_AS_DELTAS : BS_AS_VALUES;
    const struct bs_field *column = find_field(table ? table->descriptor : nullptr, *key);
    return column && (bs_field_is_text(column) || bs_matches_any(column->name, "function start_us"))
               ? BS_AS_DELTAS
               : BS_AS_VALUES;
}

// Skips a table or a column from a later release.
static bool take_table(struct table_reader *reader) {
    enum { MAX_COLUMN_COUNT = 32 };
    struct bs_cursor *in = &reader->in;
    const struct bs_field *table = find_field(&bs_unit_descriptor, bs_take_string(in));
    table = table && bs_field_is_table(table) ? table : nullptr;
    const struct bs_descriptor *descriptor = table ? table->descriptor : nullptr;
    const uint64_t count = bs_take_number(in);
    if (!reserve_bytes(reader, count, descriptor ? descriptor->size : sizeof *reader->cells))
        return false;
    if (table)
        bs_reset_field_table(table, reader->unit, count);
    arrsetlen(reader->cells, count);
    int column_count = 0;
    for (struct bs_cursor key; bs_count_remaining_bytes(key = bs_take_string(in));) {
        if (++column_count > MAX_COLUMN_COUNT)
            return bs_reject_input(in, "a table has more than %d columns", MAX_COLUMN_COUNT);
        const enum bs_run_coding coding = take_coding(table, &key);
        const struct bs_field *column = find_field(descriptor, key);
        if (!bs_take_runs(in, coding, reader->cells, count) ||
            (column &&
             !bs_load_column(table, reader->unit, column, reader->names, reader->cells, in->error)))
            return false;
    }
    return !bs_has_error(in->error);
}

static void take_tables(struct table_reader *reader) {
    struct bs_cursor *in = &reader->in;
    const uint64_t count = bs_take_number(in);
    reserve_bytes(reader, count, sizeof *reader->names);
    BS_AUTO_ARRAY struct bs_text *texts = nullptr;
    for (uint64_t i = 0; i < count && !bs_has_error(in->error); i++) {
        const struct bs_cursor name = bs_take_string(in);
        arrput(texts, ((struct bs_text){(const char *)name.at, bs_count_remaining_bytes(name)}));
    }
    bs_intern_all(texts, &reader->names);
    while (bs_count_remaining_bytes(*in) && !bs_has_error(in->error))
        take_table(reader);
}

bool bs_unpack_tables(const char *text, size_t length, struct bs_unit *unit,
                      struct bs_error *error) {
    BS_AUTO_ARRAY uint8_t *frame = bs_decode_base64(text, length, error);
    BS_AUTO_ARRAY uint8_t *plain = decompress_frame(frame, error);
    struct table_reader reader = {bs_make_cursor(plain, arrlenu(plain), error), unit};
    if (!bs_has_error(error))
        take_tables(&reader);
    arrfree(reader.names);
    arrfree(reader.cells);
    return !bs_has_error(error) || bs_prefix_error(error, "its packed tables are corrupt: ");
}
