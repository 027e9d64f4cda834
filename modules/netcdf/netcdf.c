#include "modules/netcdf/netcdf.h"

#include "modules/netcdf/queries.h"

int netcdf_old_error(int result)
{
    const int *code = result < 0 ? next_look_up_variable("ncerr") : NULL;
    return result >= 0 ? 0 : cdf_error(code && *code ? *code : result);
}

void netcdf_overhear_length(const struct library_copy *copy, int ncid, int dimid, int result,
                            const size_t *length)
{
    const struct cdf_file *file = cdf_known_file(LAYER_NETCDF, copy, ncid);
    struct cdf_unlimited *dimension = file ? cdf_find_unlimited(file, dimid) : NULL;
    if (dimension && length && !result)
        *dimension = (struct cdf_unlimited){dimid, *length, clock_ticks()};
}

static void set_collective(struct cdf_variable *variable, bool is_collective)
{
    variable->is_collective = is_collective;
    variable->file->has_collective |= is_collective;
}

void netcdf_set_access(struct call *call, struct library_copy *copy, int ncid, int varid,
                       int access)
{
    struct cdf_file *file = cdf_metadata(call, copy, ncid, CDF_OTHER);
    struct cdf_variable *variable;
    if (file && file->format == NC_FORMATX_PNETCDF)
        file->is_collective = access == NC_COLLECTIVE;
    else if (file && file->is_parallel && (variable = cdf_variable(call, copy, ncid, varid)))
        set_collective(variable, access == NC_COLLECTIVE);
}

/* In a parallel file a filter makes its variable collective. */
int netcdf_define_storage(struct call *call, struct library_copy *copy, int ncid, int varid)
{
    const struct cdf_file *file = cdf_metadata(call, copy, ncid, CDF_DEFINE);
    struct cdf_variable *variable = cdf_variable(call, copy, ncid, varid);
    if (file && variable) {
        cdf_ask_about_storage(variable);
        variable->described = NULL;
        if (file->is_parallel && variable->storage.filters)
            set_collective(variable, true);
    }
    return variable ? variable->rank : 0;
}

struct copying {
    struct cdf_variable *ends[DIRECTIONS];
    uint64_t records;
    bool is_sized;
};

/* The copy has the source's size, even where its file has more records. */
static struct cdf_variable *copied_item(const struct call *call, const void *list, int index,
                                        struct cdf_access *access)
{
    const struct copying *copying = list;
    const struct cdf_variable *source = copying->ends[READING];
    (void)call;
    *access = (struct cdf_access){(enum direction)index, CDF_VAR, .has_amount = copying->is_sized,
                                  .amount = source ? copying->records * source->points : 0};
    return copying->ends[index];
}

void netcdf_copy_variable(struct call *call, struct library_copy *copy, int from, int varid, int to)
{
    struct cdf_file *target = cdf_file(call, copy, to);
    struct cdf_variable *source = call->error ? NULL : cdf_variable(call, copy, from, varid);
    struct copying copying = {.ends[READING] = source};
    if (target && source) {
        int copied = cdf_ask_namesake(call->target.thread, source, target, to);
        copying.ends[WRITING] = cdf_variable(call, copy, to, copied);
        copying.is_sized = cdf_ask_records(source, call->start, &copying.records);
    }
    cdf_transfer_list(call, target, copied_item, &copying, DIRECTIONS);
}

struct record_call {
    struct library_copy *copy;
    int ncid;
    enum direction direction;
    void *const *buffers;
    int *passed; /* the record variables before the item; items come in order */
};

static struct cdf_variable *record_item(const struct call *call, const void *list, int index,
                                        struct cdf_access *access)
{
    const struct record_call *record = list;
    struct cdf_variable *variable = cdf_variable(call, record->copy, record->ncid, index);
    if (!index)
        *record->passed = 0;
    if (!variable || !variable->is_record || !record->buffers[(*record->passed)++])
        return NULL;
    *access = (struct cdf_access){record->direction, CDF_VARA, .has_amount = true,
                                  .amount = variable->points};
    return variable;
}

void netcdf_transfer_record(struct call *call, struct library_copy *copy, int ncid,
                            enum direction direction, void *const *buffers)
{
    struct cdf_file *file = cdf_file(call, copy, ncid);
    int passed;
    struct record_call record = {copy, ncid, direction, buffers, &passed};
    cdf_transfer_list(call, file, record_item, &record,
                      file ? cdf_ask_variable_count(file, ncid) : 0);
}
