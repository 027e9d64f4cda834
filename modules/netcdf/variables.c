/* The variables of open files. Each is looked at when a call first uses it. */
#include <stdlib.h>

#include "modules/netcdf/queries.h"

struct cdf_variable *cdf_add_variable(const struct call *call, struct library_copy *copy, int ncid,
                                      int varid)
{
    struct cdf_file *file = cdf_file(call, copy, ncid);
    int rank = file ? cdf_ask_rank(file, ncid, varid) : -1;
    if (!file || (rank < 0 && call->error))
        return NULL;
    size_t known_rank = rank > 0 ? (size_t)rank : 0;
    struct cdf_variable *variable = calloc(1, sizeof *variable + known_rank * sizeof(int));
    if (!variable) {
        lane_note_loss();
        return NULL;
    }
    variable->file = file;
    variable->key = cdf_key(call->layer, copy, ncid, varid);
    variable->group = ncid;
    variable->id = varid;
    variable->rank = (int)known_rank;
    if (rank >= 0)
        cdf_ask_about_variable(variable);
    variable->next = __atomic_exchange_n(&file->variables, variable, __ATOMIC_ACQ_REL);
    handle_add(&cdf_handles, variable->key, &variable, sizeof(void *));
    return variable;
}

void cdf_name_variable(struct thread *thread, struct cdf_variable *variable)
{
    variable->record =
        file_variable(thread, variable->file->record, cdf_ask_name(thread, variable));
}

static bool has_storage_facts(const struct netcdf_storage *storage)
{
    return storage->has_references || storage->chunk1 || storage->filters;
}

/* A record that stands for many variables gets no facts. */
void cdf_describe(struct target target, struct cdf_variable *variable)
{
    const struct spool_file *name = ref_get(&target.record->file);
    variable->described = target.record;
    if (!name || name->flags & RECORD_FOLDED)
        return;
    struct cdf_facts *facts = cdf_facts_of(target);
    facts->dimensions = (unsigned)variable->rank;
    facts->points = variable->points;
    facts->type_size = variable->type_size;
    facts->is_record = variable->is_record;
    if (target.record->module == MODULE_NETCDF_VAR && has_storage_facts(&variable->storage))
        *netcdf_storage_of(target) = variable->storage;
}

static void count_definition(const struct call *call, const struct cdf_file *file)
{
    struct cdf_calls *calls =
        cdf_calls_of(target_for(call->target.thread, cdf_file_module(call), file->record));
    calls->defines++;
    calls->define_time += call_duration(call);
}

void cdf_open_variable(struct call *call, struct library_copy *copy, int ncid, const int *varid,
                       enum cdf_activity activity)
{
    struct cdf_variable *variable =
        varid && !call->error ? cdf_variable(call, copy, ncid, *varid) : NULL;
    if (!variable) {
        cdf_metadata(call, copy, ncid, activity);
        return;
    }
    if (activity == CDF_DEFINE)
        count_definition(call, variable->file);
    cdf_count_traffic(call, variable->file);
    cdf_on_variable(call, variable);
    call_count_open(call);
}

void cdf_rename(struct call *call, struct library_copy *copy, int ncid, enum cdf_activity activity)
{
    const struct cdf_file *file = cdf_metadata(call, copy, ncid, activity);
    for (struct cdf_variable *each = file ? file->variables : NULL; each; each = each->next)
        each->record = NULL;
}

void cdf_abandon(const struct call *call, const struct cdf_request *request)
{
    struct call part = *call;
    cdf_on_variable(&part, request->variable);
    cdf_styles_of(part.target, request->direction)->abandoned++;
}

/* The time of the close is the file's. */
static void stamp_close(const struct call *call, struct cdf_variable *variable)
{
    struct call part = *call;
    cdf_on_variable(&part, variable);
    call_count_close(&part);
    opens_of(part.target)->meta_time -= call_duration(call);
}

void cdf_close_variables(const struct call *call, struct cdf_file *file)
{
    for (struct cdf_variable *each = file->variables; each; each = each->next)
        if (each->record)
            stamp_close(call, each);
    for (size_t i = 0; i < file->request_count; i++)
        cdf_abandon(call, &file->requests[i]);
    free(file->requests);
    for (struct cdf_variable *each = file->variables, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}
