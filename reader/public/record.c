#include <stdlib.h>

#include "reader/darshan/darshan.h"
#include "reader/public/objects.h"

static const struct record *inside(const struct iosonde_record *record)
{
    return record->log->item.record;
}

static const struct darshan_record *original(const struct iosonde_record *record)
{
    return darshan_record_of(record->log->input.reader);
}

const char *iosonde_record_module(const struct iosonde_record *record)
{
    return record->log->item.module->label;
}

enum iosonde_subject iosonde_record_kind(const struct iosonde_record *record)
{
    const struct item *item = &record->log->item;
    unsigned flags = item->record->flags;
    if (item->is_rank_totals || !layer_is_io(item->layer) || flags & RECORD_NOT_A_FILE)
        return IOSONDE_RECORD_OTHER;
    if (flags & RECORD_FOLDED)
        return IOSONDE_RECORD_FOLDED;
    return flags & RECORD_VARIABLE ? IOSONDE_RECORD_VARIABLE : IOSONDE_RECORD_FILE;
}

int32_t iosonde_record_rank(const struct iosonde_record *record)
{
    return inside(record)->rank;
}

uint64_t iosonde_record_id(const struct iosonde_record *record)
{
    return inside(record)->id;
}

const char *iosonde_record_name(const struct iosonde_record *record)
{
    return inside(record)->name;
}

const char *iosonde_record_mount(const struct iosonde_record *record)
{
    if (original(record) && original(record)->mount)
        return original(record)->mount;
    *(char *)mempcpy(record->log->mount, inside(record)->name, inside(record)->mount_size) = '\0';
    return record->log->mount;
}

const char *iosonde_record_fs_type(const struct iosonde_record *record)
{
    return inside(record)->fs_type_size ? inside(record)->fs_type : "";
}

void iosonde_record_each_counter(const struct iosonde_record *record,
                                 void (*visit)(void *context, const struct iosonde_counter *),
                                 void *context)
{
    struct item *item = &record->log->item;
    struct value_sink sink = record->log->sink;
    sink.take = visit;
    sink.context = context;
    if (original(record)) {
        values_of_darshan_record(&sink, original(record));
        return;
    }
    values_of_counters(&sink, &item->counters);
    if (!item->is_rank_totals)
        values_of_spread(&sink, item->module, &item->spread);
}

struct search {
    struct iosonde_log *log;
    const char *name;
    const struct iosonde_counter *found;
};

static void keep_if_wanted(void *context, const struct iosonde_counter *counter)
{
    struct search *search = context;
    struct iosonde_log *log = search->log;
    if (search->found || strcmp(counter->name, search->name) != 0)
        return;
    log->found = *counter;
    log->found.name = memcpy(log->found_name, counter->name, counter->name_size + 1);
    log->found.number = memcpy(log->found_number, counter->number, counter->number_size + 1);
    search->found = &log->found;
}

const struct iosonde_counter *iosonde_record_find(const struct iosonde_record *record,
                                                  const char *name)
{
    struct search search = {record->log, name, NULL};
    iosonde_record_each_counter(record, keep_if_wanted, &search);
    return search.found;
}

uint64_t iosonde_counter_integer(const struct iosonde_counter *counter)
{
    return counter && *counter->number != '-' ? strtoull(counter->number, NULL, 10) : 0;
}

double iosonde_counter_real(const struct iosonde_counter *counter)
{
    return counter ? read_real(counter->number, NULL) : 0;
}
