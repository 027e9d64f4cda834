/* Open files, and the calls that are counted on a file. */
#include <stdlib.h>

#include "modules/netcdf/queries.h"
#include "runtime/names.h"

struct handle_map cdf_handles;

/* In NetCDF the low half of an id is the group. */
static int file_id(enum layer layer, int ncid)
{
    return layer == LAYER_NETCDF ? ncid & ~0xffff : ncid;
}

struct cdf_file *cdf_known_file(enum layer layer, const struct library_copy *copy, int ncid)
{
    return cdf_find(cdf_key(layer, copy, file_id(layer, ncid), CDF_THE_FILE));
}

static void enlist(struct cdf_file *file)
{
    handle_add(&cdf_handles, file->key, &file, sizeof(void *));
    for (struct cdf_variable *variable = file->variables; variable; variable = variable->next)
        handle_add(&cdf_handles, variable->key, &variable, sizeof(void *));
}

static void delist(const struct cdf_file *file)
{
    void *taken;
    handle_take(&cdf_handles, file->key, &taken, sizeof taken);
    for (struct cdf_variable *variable = file->variables; variable; variable = variable->next)
        handle_take(&cdf_handles, variable->key, &taken, sizeof taken);
}

static void release(const struct call *call, struct cdf_file *file)
{
    cdf_close_variables(call, file);
    free(file->unlimited);
    free(file);
}

static struct cdf_file *add_file(const struct call *call, struct library_copy *copy, int ncid,
                                 const struct spool_file *record, bool is_parallel)
{
    const struct cdf_api *api = cdf_api_of(call->layer, copy);
    struct cdf_file *file = api ? calloc(1, sizeof *file) : NULL;
    if (!file) {
        lane_note_loss();
        return NULL;
    }
    file->record = record;
    file->api = api;
    file->id = file_id(call->layer, ncid);
    file->key = cdf_key(call->layer, copy, file->id, CDF_THE_FILE);
    file->is_parallel = is_parallel;
    cdf_ask_about_file(file);
    enlist(file);
    return file;
}

struct cdf_file *cdf_file(const struct call *call, struct library_copy *copy, int ncid)
{
    struct cdf_file *file = cdf_known_file(call->layer, copy, ncid);
    if (!file && !call->error && (file = add_file(call, copy, ncid, file_unnamed(call), true)))
        file->has_collective = true; /* for all we know */
    return file;
}

static void add_traffic(const struct call *call, const struct cdf_file *file,
                        enum direction direction, uint64_t bytes)
{
    if (bytes)
        cdf_traffic_of(target_for(call->target.thread, cdf_file_module(call), file->record),
                       direction)
            ->bytes += bytes;
}

static void catch_up(const struct call *call, struct cdf_file *file, enum direction direction,
                     uint64_t total)
{
    add_traffic(call, file, direction, total - min_u64(total, file->traffic[direction]));
    file->traffic[direction] = max_u64(total, file->traffic[direction]);
}

/* PnetCDF keeps its own count. NetCDF's is what it has asked of the layer beneath. */
void cdf_count_traffic(const struct call *call, struct cdf_file *file)
{
    const uint64_t *lower = call->target.thread->frames[call->depth].lower_bytes;
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        if (call->layer == LAYER_NETCDF)
            add_traffic(call, file, direction, lower[direction]);
        else if (lower[direction])
            catch_up(call, file, direction, cdf_ask_traffic(file, direction));
    }
}

bool cdf_on_file(struct call *call, struct cdf_file *file)
{
    if (file)
        cdf_count_traffic(call, file);
    return call_on(call, cdf_file_module(call), file ? file->record : file_unnamed(call));
}

/* A path may be a URL, with the options after '#'. Remote ones can hold a password, and share a
 * record. */
static const struct spool_file *file_named(const struct call *call, const char *path,
                                           enum last_link last)
{
    const char *slashes = path ? strstr(path, "://") : NULL;
    if (!slashes || memchr(path, '/', (size_t)(slashes - path)))
        return file_of_library(call, path, last);
    if (slashes - path != 4 || strncmp(path, "file", 4) != 0)
        return file_pseudo(call->target.thread, "<remote datasets>", RECORD_NOT_A_FILE);
    char *local = strndup(slashes + 3, strcspn(slashes + 3, "?#"));
    const struct spool_file *file = file_of_library(call, local, last);
    free(local);
    return file;
}

void cdf_open(struct call *call, struct library_copy *copy, const char *path, unsigned how,
              const int *ncid)
{
    const struct spool_file *record = file_named(call, path, FOLLOW_LINK);
    if (!call_on(call, cdf_file_module(call), record))
        return;
    call_count_open(call);
    if (how & CDF_CREATES) {
        opens_of(call->target)->opens--;
        cdf_calls_of(call->target)->creates++;
    }
    struct cdf_file *stale = ncid ? cdf_known_file(call->layer, copy, *ncid) : NULL;
    if (stale) {
        delist(stale);
        release(call, stale);
    }
    struct cdf_file *file =
        ncid ? add_file(call, copy, *ncid, record, how & CDF_IN_PARALLEL) : NULL;
    if (file)
        cdf_count_traffic(call, file);
}

void cdf_before_close(const struct call *call, const struct library_copy *copy, int ncid,
                      struct cdf_closing *closing)
{
    if (!(closing->file = cdf_known_file(call->layer, copy, ncid)))
        return;
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        closing->traffic[direction] = cdf_ask_traffic(closing->file, direction);
    delist(closing->file);
}

/* When a close fails, NetCDF keeps the file open, and PnetCDF does not. */
void cdf_close(struct call *call, const struct cdf_closing *closing)
{
    struct cdf_file *file = closing->file;
    if (call_on(call, cdf_file_module(call), file ? file->record : file_unnamed(call)))
        call_count_close(call);
    if (!file)
        return;
    if (call->layer == LAYER_NETCDF)
        cdf_count_traffic(call, file);
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        catch_up(call, file, direction, closing->traffic[direction]);
    if (call->error && call->layer == LAYER_NETCDF)
        enlist(file);
    else
        release(call, file);
}

static void count_activity(const struct call *call, enum cdf_activity activity)
{
    struct cdf_calls *calls = cdf_calls_of(call->target);
    uint64_t *counters[][2] = {
        [CDF_SYNC] = {&calls->syncs},
        [CDF_DELETE] = {&calls->deletes},
        [CDF_REDEF] = {&calls->redefs, &calls->enddef_time},
        [CDF_ENDDEF] = {&calls->enddefs, &calls->enddef_time},
        [CDF_DEFINE] = {&calls->defines, &calls->define_time},
        [CDF_GET_ATTRIBUTE] = {&calls->attribute_gets, &calls->attribute_time},
        [CDF_PUT_ATTRIBUTE] = {&calls->attribute_puts, &calls->attribute_time},
        [CDF_GROUP] = {&calls->groups, &calls->group_time},
        [CDF_INQUIRE] = {&calls->inquiries, &calls->inquiry_time},
        [CDF_OTHER] = {&calls->others},
    };
    ++*counters[activity][0];
    if (counters[activity][1])
        *counters[activity][1] += call_duration(call);
    if (activity == CDF_SYNC)
        waits_of(call->target)->sync_time += call_duration(call);
    else if (activity == CDF_DELETE)
        waits_of(call->target)->dir_time += call_duration(call);
    else
        call_count_meta_time(call);
}

struct cdf_file *cdf_metadata(struct call *call, struct library_copy *copy, int ncid,
                              enum cdf_activity activity)
{
    struct cdf_file *file = cdf_known_file(call->layer, copy, ncid);
    if (!cdf_on_file(call, file))
        return NULL;
    count_activity(call, activity);
    return file;
}

void cdf_by_path(struct call *call, const char *path, enum cdf_activity activity)
{
    enum last_link last = activity == CDF_DELETE ? KEEP_LINK : FOLLOW_LINK;
    if (call_on(call, cdf_file_module(call), file_named(call, path, last)))
        count_activity(call, activity);
}

void cdf_define_dimension(struct call *call, struct library_copy *copy, int ncid, int64_t length,
                          const int *dimid)
{
    struct cdf_file *file = cdf_metadata(call, copy, ncid, CDF_DEFINE);
    if (file && !length && dimid) {
        cdf_note_unlimited(file, *dimid);
    } else if (file && !length) {
        file->unlimited_count = 0;
        cdf_ask_about_file(file);
    }
}
