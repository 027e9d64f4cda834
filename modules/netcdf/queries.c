#include "modules/netcdf/queries.h"

#include <stdio.h>
#include <stdlib.h>

/* A member is NULL where this library or version lacks the function. */
struct cdf_api {
    int (*inq_dimlen)(int, int, uint64_t *);
    int (*inq_nvars)(int, int *);
    int (*inq_unlimdim)(int, int *);
    int (*inq_var)(int, int, char *, int *, int *, int *, int *);

    int (*inq_format_extended)(int, int *, int *);
    int (*inq_grpname_full)(int, size_t *, char *);
    int (*inq_grps)(int, int *, int *);
    int (*inq_unlimdims)(int, int *, int *);
    int (*inq_user_type)(int, int, char *, size_t *, int *, size_t *, int *);
    int (*inq_var_filter_ids)(int, int, size_t *, unsigned *);
    int (*inq_var_filter_info)(int, int, unsigned, size_t *, unsigned *);
    int (*inq_varid)(int, const char *, int *);

    int (*inq_get_size)(int, uint64_t *);
    int (*inq_nreqs)(int, int *);
    int (*inq_put_size)(int, uint64_t *);

    /* NC4_inq_var_all, which nc_inq_var calls once it has read the attributes. Versions differ
     * only in the parameters after `chunks`. */
    int (*inq_var_in_memory)(int ncid, int varid, char *name, int *type, int *rank, int *dimensions,
                             int *attributes, int *shuffle, int *deflate, int *level, int *checksum,
                             int *storage, size_t *chunks, void *, void *, void *, void *, void *,
                             void *);
};

/* In the order of the struct. */
static const char function_names[] =
    "inq_dimlen\0inq_nvars\0inq_unlimdim\0inq_var\0inq_format_extended\0inq_grpname_full\0"
    "inq_grps\0inq_unlimdims\0inq_user_type\0inq_var_filter_ids\0inq_var_filter_info\0"
    "inq_varid\0inq_get_size\0inq_nreqs\0inq_put_size\0";

enum { NO_ANSWER = NC_ENOTBUILT, MAX_FILTERS = 32, ROOT_GROUP_MASK = 0xffff };

static void find_functions(void **addresses, const struct library_copy *copy, const char *prefix)
{
    for (const char *name = function_names; *name; name += strlen(name) + 1) {
        char whole[64];
        stpcpy(stpcpy(whole, prefix), name);
        *addresses++ = library_symbol(copy, whole);
    }
}

static void fill_netcdf(void *data, const struct library_copy *copy)
{
    find_functions(data, copy, "nc_");
    ((struct cdf_api *)data)->inq_var_in_memory = library_symbol(copy, "NC4_inq_var_all");
}

static void fill_pnetcdf(void *data, const struct library_copy *copy)
{
    find_functions(data, copy, "ncmpi_");
}

const struct cdf_api *cdf_api_of(enum layer layer, struct library_copy *copy)
{
    return library_data(copy, sizeof(struct cdf_api),
                        layer == LAYER_NETCDF ? fill_netcdf : fill_pnetcdf);
}

static bool has_answered(int result)
{
    thread_set_asking(false);
    return !result;
}

/* Whether the function exists and succeeded. What it calls in other layers goes uncounted. */
#define ASK(file, function, ...) \
    ((file)->api->function &&    \
     (thread_set_asking(true), has_answered((file)->api->function(__VA_ARGS__))))

static bool is_netcdf4(const struct cdf_file *file)
{
    return file->format == NC_FORMATX_NC_HDF5 || file->format == NC_FORMATX_NCZARR;
}

struct cdf_unlimited *cdf_find_unlimited(const struct cdf_file *file, int dimid)
{
    for (size_t i = 0; i < file->unlimited_count; i++)
        if (file->unlimited[i].id == dimid)
            return &file->unlimited[i];
    return NULL;
}

void cdf_note_unlimited(struct cdf_file *file, int dimid)
{
    struct cdf_unlimited *list =
        realloc(file->unlimited, (file->unlimited_count + 1) * sizeof *list);
    file->lacks_unlimited |= !list;
    if (list) {
        list[file->unlimited_count++] = (struct cdf_unlimited){.id = dimid};
        file->unlimited = list;
    }
}

/* Calls `visit` for each id that `list` gives for the group. */
static void visit_ids(struct cdf_file *file, int group, int list(int, int *, int *),
                      void visit(struct cdf_file *, int))
{
    int count = 0;
    int *ids = list && !list(group, &count, NULL) ? calloc((size_t)count + 1, sizeof *ids) : NULL;
    bool is_listed = ids && !list(group, &count, ids);
    file->lacks_unlimited |= !is_listed;
    for (int i = 0; is_listed && i < count; i++)
        visit(file, ids[i]);
    free(ids);
}

static void find_unlimited_in(struct cdf_file *file, int group)
{
    visit_ids(file, group, file->api->inq_unlimdims, cdf_note_unlimited);
    visit_ids(file, group, file->api->inq_grps, find_unlimited_in);
}

void cdf_ask_about_file(struct cdf_file *file)
{
    int mode, dimid = -1;
    if (!ASK(file, inq_format_extended, file->id, &file->format, &mode))
        file->format = 0;
    if (is_netcdf4(file))
        find_unlimited_in(file, file->id);
    else if (ASK(file, inq_unlimdim, file->id, &dimid) && dimid >= 0)
        cdf_note_unlimited(file, dimid);
}

static bool ask_variable(const struct cdf_file *file, int ncid, int varid, char *name, int *type,
                         int *rank, int *dimensions)
{
    if (is_netcdf4(file) && (file->api->inq_var_in_memory || file->is_parallel))
        return ASK(file, inq_var_in_memory, ncid, varid, name, type, rank, dimensions, NULL, NULL,
                   NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    return ASK(file, inq_var, ncid, varid, name, type, rank, dimensions, NULL);
}

int cdf_ask_rank(const struct cdf_file *file, int ncid, int varid)
{
    int rank;
    return ask_variable(file, ncid, varid, NULL, NULL, &rank, NULL) ? rank : NO_ANSWER;
}

int cdf_ask_variable_count(const struct cdf_file *file, int ncid)
{
    int count;
    return ASK(file, inq_nvars, ncid, &count) ? count : NO_ANSWER;
}

int cdf_ask_request_count(const struct cdf_file *file)
{
    int count;
    return ASK(file, inq_nreqs, file->id, &count) ? count : NO_ANSWER;
}

static bool ask_own_name(const struct cdf_variable *variable, char *name)
{
    return ask_variable(variable->file, variable->group, variable->id, name, NULL, NULL, NULL);
}

int cdf_ask_namesake(struct thread *thread, const struct cdf_variable *model,
                     const struct cdf_file *file, int ncid)
{
    char *name = thread->paths.given;
    int varid;
    return ask_own_name(model, name) && ASK(file, inq_varid, ncid, name, &varid) ? varid
                                                                                 : NO_ANSWER;
}

static uint64_t ask_type_size(struct cdf_variable *variable, int type)
{
    static const uint8_t atomic_sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8, sizeof(char *)};
    size_t size = 0;
    int class = type;
    if ((size_t)type < COUNT_OF(atomic_sizes))
        size = atomic_sizes[type];
    else if (!ASK(variable->file, inq_user_type, variable->group, type, NULL, &size, NULL, NULL,
                  &class))
        return 0;
    variable->storage.has_references = class == NC_STRING || class == NC_VLEN;
    return size;
}

static bool ask_points(struct cdf_variable *variable)
{
    const struct cdf_file *file = variable->file;
    uint64_t points = 1, length;
    for (int i = 0; i < variable->rank; i++) {
        if (cdf_find_unlimited(file, variable->dimensions[i]))
            variable->is_record = true;
        else if (!file->lacks_unlimited &&
                 ASK(file, inq_dimlen, variable->group, variable->dimensions[i], &length))
            points *= length;
        else
            return false;
    }
    variable->points = points;
    return true;
}

void cdf_ask_about_variable(struct cdf_variable *variable)
{
    int type;
    if (ask_variable(variable->file, variable->group, variable->id, NULL, &type, NULL,
                     variable->dimensions) &&
        ask_points(variable))
        variable->type_size = ask_type_size(variable, type);
}

const char *cdf_ask_name(struct thread *thread, const struct cdf_variable *variable)
{
    const struct cdf_file *file = variable->file;
    char *name = thread->paths.given, *end = name;
    size_t size, room = sizeof thread->paths.given / 2;
    if (is_netcdf4(file) && variable->group & ROOT_GROUP_MASK &&
        ASK(file, inq_grpname_full, variable->group, &size, NULL) && size < room &&
        ASK(file, inq_grpname_full, variable->group, &size, name))
        end = stpcpy(name + strlen(name), "/");
    if (!ask_own_name(variable, end))
        snprintf(end, room / 2, "<variable %d>", variable->id);
    return name;
}

static void ask_chunks(struct cdf_variable *variable)
{
    struct netcdf_storage *storage = &variable->storage;
    uint64_t *noted[] = {&storage->chunk1, &storage->chunk2, &storage->chunk3, &storage->chunk4,
                         &storage->chunk5};
    size_t rank = (size_t)variable->rank, count = min_u64(rank, COUNT_OF(noted));
    size_t *lengths = calloc(rank + 1, sizeof *lengths);
    int layout;
    if (lengths && ASK(variable->file, inq_var_in_memory, variable->group, variable->id, NULL, NULL,
                       NULL, NULL, NULL, NULL, NULL, NULL, NULL, &layout, lengths, NULL, NULL, NULL,
                       NULL, NULL, NULL))
        for (size_t i = 0; i < count; i++)
            *noted[i] = layout == NC_CHUNKED ? lengths[rank - count + i] : 0;
    free(lengths);
}

/* Before NetCDF 4.8 there is no list of filters. */
static size_t ask_old_filters(struct cdf_variable *variable, unsigned *ids)
{
    int shuffle = 0, deflate = 0, level = 0, checksum = 0;
    size_t count = 0;
    if (!ASK(variable->file, inq_var_in_memory, variable->group, variable->id, NULL, NULL, NULL,
             NULL, NULL, &shuffle, &deflate, &level, &checksum, NULL, NULL, NULL, NULL, NULL, NULL,
             NULL, NULL))
        return 0;
    if (checksum)
        ids[count++] = H5Z_FILTER_FLETCHER32;
    if (shuffle)
        ids[count++] = H5Z_FILTER_SHUFFLE;
    if (deflate)
        ids[count++] = H5Z_FILTER_DEFLATE;
    variable->storage.deflate_level = deflate ? (unsigned)level : 0;
    return count;
}

static size_t ask_filters(struct cdf_variable *variable, unsigned ids[MAX_FILTERS])
{
    const struct cdf_file *file = variable->file;
    int group = variable->group, id = variable->id;
    size_t count, levels;
    unsigned level;
    if (!ASK(file, inq_var_filter_ids, group, id, &count, NULL))
        return ask_old_filters(variable, ids);
    if (!count || count > MAX_FILTERS || !ASK(file, inq_var_filter_ids, group, id, &count, ids))
        return count;
    for (size_t i = 0; i < count; i++)
        if (ids[i] == H5Z_FILTER_DEFLATE &&
            ASK(file, inq_var_filter_info, group, id, ids[i], &levels, NULL) && levels == 1 &&
            ASK(file, inq_var_filter_info, group, id, ids[i], &levels, &level))
            variable->storage.deflate_level = level;
    return count;
}

void cdf_ask_about_storage(struct cdf_variable *variable)
{
    struct netcdf_storage *storage = &variable->storage;
    uint64_t *noted[] = {&storage->filter1, &storage->filter2, &storage->filter3,
                         &storage->filter4};
    unsigned ids[MAX_FILTERS] = {0};
    if (!is_netcdf4(variable->file))
        return;
    ask_chunks(variable);
    storage->filters = ask_filters(variable, ids);
    for (size_t i = 0; i < COUNT_OF(noted); i++)
        *noted[i] = ids[i];
}

bool cdf_ask_records(const struct cdf_variable *variable, uint64_t since, uint64_t *records)
{
    const struct cdf_file *file = variable->file;
    bool may_ask = !file->has_collective || !is_netcdf4(file);
    *records = 1;
    for (int i = 0; variable->is_record && i < variable->rank; i++) {
        const struct cdf_unlimited *dimension = cdf_find_unlimited(file, variable->dimensions[i]);
        uint64_t length = dimension ? dimension->length : 1;
        if (dimension && dimension->seen_at < since &&
            !(may_ask && ASK(file, inq_dimlen, variable->group, dimension->id, &length)))
            return false;
        *records *= length;
    }
    return true;
}

uint64_t cdf_ask_traffic(const struct cdf_file *file, enum direction direction)
{
    int (*ask)(int, uint64_t *) =
        direction == READING ? file->api->inq_get_size : file->api->inq_put_size;
    uint64_t bytes;
    return ask && !ask(file->id, &bytes) ? bytes : 0;
}
