/* The records of an anonymised log. A job's reduction routes records by the hashes of their names,
 * so even their order could confirm a guess. They wait in a temporary file, and are named and
 * written in an order that owes nothing to their names. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/hash.h"
#include "common/log/builtin.h"
#include "common/spool/harvest.h"
#include "common/sys.h"
#include "reader/darshan/darshan.h"
#include "util/convert/anonymize.h"
#include "util/output/print.h"

enum { MOST_RANDOM_BYTES = 256 }; /* that getentropy gives at once */

struct waiting {
    uint64_t key[3]; /* module and rank; the first use; a random number */
    uint64_t offset, size;
};

struct shuffle {
    struct input *input;
    struct aliases *aliases;
    const struct schema *schema;
    struct log_writer *writer;
    const struct module *modules[MAX_MODULES]; /* ours for each of the log's, or NULL */
    uint8_t rows[MAX_MODULES][MAX_ROWS];
    bool lacks_counters;

    FILE *file;
    struct buffer waiting, coded, name, body;
    struct record_coder coder;
    struct pair_map new_ids;
    struct counters old, new;
};

struct schema *anonymous_schema(const struct input *input)
{
    struct error ignored;
    if (!job_is_darshans(&input->reader->job))
        return needed(schema_parse(builtin_schema, builtin_logged_size, &ignored));
    const struct buffer *text = &((struct schema *)needed(darshan_schema()))->source;
    return needed(schema_parse(text->data, text->size, &ignored));
}

static bool rows_agree(const struct row *a, const struct row *b)
{
    return a->kind == b->kind && a->unit == b->unit && a->keys == b->keys &&
           !strcmp(a->owner ? a->owner : "", b->owner ? b->owner : "");
}

static void match_schemas(struct shuffle *shuffle)
{
    const struct schema *schema = shuffle->input->reader->schema;
    for (unsigned number = 0; number < schema->module_count; number++) {
        const struct module *theirs = &schema->modules[number];
        const struct module *ours = schema_module(shuffle->schema, theirs->label);
        shuffle->modules[number] = ours;
        for (unsigned row = 0; ours && row < theirs->row_count; row++) {
            unsigned own = module_row(ours, theirs->rows[row].name);
            bool is_known = own != NO_ROW && rows_agree(&ours->rows[own], &theirs->rows[row]);
            shuffle->rows[number][row] = (uint8_t)(is_known ? own : NO_ROW);
        }
    }
}

static void fail(struct shuffle *shuffle)
{
    if (!shuffle->writer->failure)
        shuffle->writer->failure = errno ? -errno : -EIO;
}

static uint64_t random_number(struct shuffle *shuffle)
{
    static uint64_t numbers[MOST_RANDOM_BYTES / sizeof(uint64_t)];
    static size_t used;
    if (used % COUNT_OF(numbers) == 0 && getentropy(numbers, sizeof numbers))
        fail(shuffle);
    return numbers[used++ % COUNT_OF(numbers)];
}

static void set_aside(struct shuffle *shuffle, const struct item *item, uint64_t *offset)
{
    const struct record *record = item->record;
    shuffle->coded.size = 0;
    record_coder_restart(&shuffle->coder);
    record_encode(&shuffle->coder, record, &shuffle->coded);
    if (!fwrite(shuffle->coded.data, shuffle->coded.size, 1, shuffle->file))
        fail(shuffle);
    *(struct waiting *)array_add(&shuffle->waiting, sizeof(struct waiting)) =
        (struct waiting){{(uint64_t)record->module << 32 | ((uint32_t)record->rank + 1),
                          record->time_base, random_number(shuffle)},
                         *offset,
                         shuffle->coded.size};
    *offset += shuffle->coded.size;
    size_t owner_size = record_file_size(record, &item->counters);
    if (owner_size < record->name_size)
        aliases_note_owner(shuffle->aliases, record, owner_size);
}

static int by_key(const void *first, const void *second)
{
    const struct waiting *a = first, *b = second;
    for (size_t i = 0; i < COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static void set_all_aside(struct shuffle *shuffle, const struct filter *filter)
{
    struct item item = {0};
    uint64_t offset = 0;
    while (input_next(shuffle->input, &item)) {
        if (!item_passes(&item, filter) || !input_decode(shuffle->input, &item))
            continue;
        if (shuffle->modules[item.record->module])
            set_aside(shuffle, &item, &offset);
        else
            shuffle->lacks_counters = true;
    }
    counters_free(&item.counters);
    if (fflush(shuffle->file))
        fail(shuffle);
    if (shuffle->waiting.size)
        qsort(shuffle->waiting.data, shuffle->waiting.size / sizeof(struct waiting),
              sizeof(struct waiting), by_key);
}

static const struct record *take_back(struct shuffle *shuffle, const struct waiting *waiting)
{
    shuffle->coded.size = 0;
    char *bytes = needed(buffer_reserve(&shuffle->coded, waiting->size));
    struct cursor in = cursor_over(bytes, waiting->size);
    record_coder_restart(&shuffle->coder);
    if (pread(fileno(shuffle->file), bytes, waiting->size, (off_t)waiting->offset) ==
        (ssize_t)waiting->size)
        return record_decode(&shuffle->coder, &in, shuffle->input->reader->schema);
    fail(shuffle);
    return NULL;
}

static bool has_only(const char *text, const char *prefix, const char *letters)
{
    return text_starts_with(text, prefix) &&
           !text[strlen(prefix) + strspn(text + strlen(prefix), letters)];
}

/* The records of MPI's functions and peers, and ranks' totals. */
static bool is_named_by_us(const char *name, enum layer layer)
{
    if (layer == LAYER_MPI)
        return has_only(name, "<peers ", "0123456789->") ||
               has_only(name, "MPI_",
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    size_t size = strlen(HEATMAP_PREFIX);
    return layer == LAYER_COUNT && text_starts_with(name, HEATMAP_PREFIX) &&
           (layer_find(name + size, strlen(name + size)) < LAYER_COUNT ||
            text_is_among(name + size, strlen(name + size), "|ALL|DFS|DAOS|"));
}

static struct record renamed(struct shuffle *shuffle, struct record record)
{
    const struct module *module = shuffle->modules[record.module];
    record.module = (uint8_t)(module - shuffle->schema->modules);
    if (module->layer == LAYER_USER) {
        shuffle->name.size = 0;
        alias_annotation(shuffle->aliases, record.name, &shuffle->name);
        record.name = buffer_text(&shuffle->name);
        record.name_size = (uint16_t)shuffle->name.size;
    } else if (!is_named_by_us(record.name, module->layer)) {
        alias_file(shuffle->aliases, &record, &shuffle->name);
        return record;
    }
    record.fs_type = "";
    record.mount_size = record.fs_type_size = 0;
    return record;
}

static void note_ids(struct shuffle *shuffle, const struct record *old)
{
    struct record new = renamed(shuffle, *old);
    *(uint64_t *)pair_map_get(&shuffle->new_ids, old->id, 0) = hash_bytes(new.name, new.name_size);
}

/* Any value that is a record's id is taken for one. Those that are known to be ids, but whose
 * records are not in the log, become 0. */
static uint64_t without_id(const struct shuffle *shuffle, const char *counter, uint64_t value)
{
    uint32_t known = value > UINT32_MAX ? pair_map_find(&shuffle->new_ids, value, 0) : 0;
    if (known)
        return *(const uint64_t *)pair_map_at(&shuffle->new_ids, known);
    return counter && (text_ends_with(counter, "REC_ID") || !strcmp(counter, "RENAMED_FROM"))
               ? 0
               : value;
}

static void copy_row(struct shuffle *shuffle, unsigned row, unsigned own)
{
    const struct row *about = &shuffle->old.module->rows[row];
    uint64_t value = counters_get(&shuffle->old, row);
    if (row_is_keyed(about)) {
        for (struct entries each = counters_entries(&shuffle->old, row); each.at != each.end;
             each.at++)
            counters_add(&shuffle->new, own, each.at->key, each.at->count);
        return;
    }
    counters_add(&shuffle->new, own, without_id(shuffle, about->owner, shuffle->old.owner[row]),
                 about->unit == UNIT_NUMBER ? without_id(shuffle, about->name, value) : value);
}

/* A variable's file may have no record of its own, and names hold no other colon now. */
static void point_at_owner(struct shuffle *shuffle, const struct record *variable)
{
    unsigned row = shuffle->new.module->roles[ROLE_FILE_ID];
    if (counters_role(&shuffle->old, ROLE_FILE_ID) && !counters_has(&shuffle->new, row))
        counters_add(&shuffle->new, row, 0,
                     hash_bytes(variable->name, strcspn(variable->name, ":")));
}

static void write_record(struct shuffle *shuffle, const struct record *old)
{
    const struct module *module = &shuffle->input->reader->schema->modules[old->module];
    struct record new = renamed(shuffle, *old);
    struct spread spread;
    counters_start(&shuffle->old, module);
    counters_start(&shuffle->new, shuffle->modules[old->module]);
    record_unpack(old, &shuffle->old, &spread);
    for (unsigned row = 0; row < module->row_count; row++) {
        if (!counters_has(&shuffle->old, row))
            continue;
        shuffle->lacks_counters |= shuffle->rows[old->module][row] == NO_ROW;
        copy_row(shuffle, row, shuffle->rows[old->module][row]);
    }
    point_at_owner(shuffle, &new);
    if (!record_pack(&new, &shuffle->new, &spread, &shuffle->body))
        needed(NULL);
    log_writer_add(shuffle->writer, &new);
}

static void visit_in_order(struct shuffle *shuffle,
                           void (*visit)(struct shuffle *, const struct record *))
{
    for (size_t at = 0; at < shuffle->waiting.size && !shuffle->writer->failure;
         at += sizeof(struct waiting)) {
        const struct record *record = take_back(shuffle, (void *)(shuffle->waiting.data + at));
        if (record)
            visit(shuffle, record);
    }
}

static void shuffle_destroy(struct shuffle *shuffle)
{
    struct buffer *buffers[] = {&shuffle->waiting, &shuffle->coded, &shuffle->name, &shuffle->body};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    if (shuffle->file)
        fclose(shuffle->file);
    pair_map_free(&shuffle->new_ids);
    counters_free(&shuffle->old);
    counters_free(&shuffle->new);
    free(shuffle);
}

void anonymize_records(struct input *input, const struct filter *filter, struct aliases *aliases,
                       const struct schema *schema, struct log_writer *writer)
{
    int fd = sys_open_temporary();
    struct shuffle *shuffle = needed(malloc(sizeof *shuffle));
    *shuffle = (struct shuffle){input,
                                aliases,
                                schema,
                                writer,
                                .file = fd < 0 ? NULL : fdopen(fd, "w+"),
                                .new_ids.size = sizeof(uint64_t)};
    if (shuffle->file) {
        match_schemas(shuffle);
        set_all_aside(shuffle, filter);
        visit_in_order(shuffle, note_ids);
        visit_in_order(shuffle, write_record);
    } else {
        writer->failure = fd < 0 ? fd : -ENOMEM;
        complain("cannot make a file in TMPDIR: %s", strerror(-writer->failure));
    }
    if (shuffle->lacks_counters)
        complain("%s has counters that this version does not know; they are left out", input->path);
    shuffle_destroy(shuffle);
}
