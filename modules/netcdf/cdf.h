/* What NetCDF and PnetCDF share: open files, their variables, and the hooks for calls that move no
 * data. The call's layer says which library it is. Unless they say otherwise, the functions here
 * run during an update. */
#ifndef IOSONDE_NETCDF_CDF_H
#define IOSONDE_NETCDF_CDF_H

#include "modules/netcdf/constants.h"
#include "runtime/copies.h"
#include "runtime/handles.h"
#include "runtime/variables.h"

struct cdf_unlimited {
    int id;
    uint64_t length, seen_at; /* what the library last told itself, and when */
};

struct cdf_file {
    const struct spool_file *record;
    const struct cdf_api *api;
    uintptr_t key;
    int id, format; /* the second is NetCDF's NC_FORMATX */
    bool is_parallel;
    bool is_collective;     /* as a whole: NetCDF on top of PnetCDF */
    bool has_collective;    /* some variable has been */
    bool lacks_unlimited;   /* the list below is incomplete */
    size_t unlimited_count; /* in all groups */
    struct cdf_unlimited *unlimited;
    struct cdf_variable *variables;
    uint64_t traffic[DIRECTIONS]; /* PnetCDF's own count of bytes, as far as we have it */
    size_t request_count, request_room;
    struct cdf_request *requests;
};

struct cdf_variable {
    struct cdf_file *file;
    const struct spool_file *record;      /* NULL until it is named */
    const struct spool_record *described; /* the last record that got these facts */
    struct cdf_variable *next;
    uintptr_t key;
    int group, id, rank;
    bool is_collective, is_record, is_storage_known;
    uint64_t type_size; /* 0 if the library could not be asked about it */
    uint64_t points;    /* without the unlimited dimensions */
    struct netcdf_storage storage;
    int dimensions[];
};

/* A call's error is the library's code without its sign, or this plus an errno. */
enum { CDF_SYSTEM_ERRORS = 1000 };

ALWAYS_INLINE int cdf_error(int result)
{
    return result <= 0 ? -result : CDF_SYSTEM_ERRORS + result;
}

/* For the trace: the id that a call has returned. */
static inline int cdf_new_id(const struct call *call, const int *id)
{
    return id && (!call->error || call->error == -NC_ERANGE) ? *id : -1;
}

/* ---- files.c */

/* Has pointers to files and variables. */
extern struct handle_map cdf_handles;

enum { CDF_VARIABLE_BITS = 27, CDF_THE_FILE = -1 };

ALWAYS_INLINE uintptr_t cdf_key(enum layer layer, const struct library_copy *copy, int ncid,
                                int varid)
{
    uintptr_t library = copy->number * 2 + (layer == LAYER_PNETCDF);
    return (library << 32 | (uint32_t)ncid) << CDF_VARIABLE_BITS | (unsigned)(varid + 2);
}

ALWAYS_INLINE void *cdf_find(uintptr_t key)
{
    void *const *found = handle_find(&cdf_handles, key);
    return found ? *found : NULL;
}

/* NULL if `ncid` is no open file or group. It needs no update. */
struct cdf_file *cdf_known_file(enum layer layer, const struct library_copy *copy, int ncid);

/* Also adopts a file that the call has accepted, but whose opening nobody saw. */
struct cdf_file *cdf_file(const struct call *call, struct library_copy *copy, int ncid);

/* As call_on. `file` may be NULL. */
bool cdf_on_file(struct call *call, struct cdf_file *file);

/* Gives the file the bytes that the library has moved during this call. */
void cdf_count_traffic(const struct call *call, struct cdf_file *file);

enum cdf_opening { CDF_CREATES = 1, CDF_IN_PARALLEL = 2 };

void cdf_open(struct call *call, struct library_copy *copy, const char *path, unsigned how,
              const int *ncid);

struct cdf_closing {
    struct cdf_file *file;
    uint64_t traffic[DIRECTIONS];
};

/* Outside an update, and before the call, since another thread may get the same id at once. */
void cdf_before_close(const struct call *call, const struct library_copy *copy, int ncid,
                      struct cdf_closing *closing);
void cdf_close(struct call *call, const struct cdf_closing *closing);

enum cdf_activity {
    CDF_SYNC,
    CDF_DELETE,
    CDF_REDEF,
    CDF_ENDDEF,
    CDF_DEFINE,
    CDF_GET_ATTRIBUTE,
    CDF_PUT_ATTRIBUTE,
    CDF_GROUP,
    CDF_INQUIRE,
    CDF_OTHER
};

/* Returns the file if the call succeeded. */
struct cdf_file *cdf_metadata(struct call *call, struct library_copy *copy, int ncid,
                              enum cdf_activity activity);
void cdf_by_path(struct call *call, const char *path, enum cdf_activity activity);
void cdf_define_dimension(struct call *call, struct library_copy *copy, int ncid, int64_t length,
                          const int *dimid);

ALWAYS_INLINE enum module_id cdf_file_module(const struct call *call)
{
    return call->layer == LAYER_NETCDF ? MODULE_NETCDF_FILE : MODULE_PNETCDF_FILE;
}

/* ---- variables.c */

struct cdf_variable *cdf_add_variable(const struct call *call, struct library_copy *copy, int ncid,
                                      int varid);

/* NULL if there is no such variable, or no memory. */
ALWAYS_INLINE struct cdf_variable *cdf_variable(const struct call *call, struct library_copy *copy,
                                                int ncid, int varid)
{
    if (UNLIKELY((unsigned)varid >= (1U << CDF_VARIABLE_BITS) - 2))
        return NULL;
    struct cdf_variable *variable = cdf_find(cdf_key(call->layer, copy, ncid, varid));
    return LIKELY(variable) ? variable : cdf_add_variable(call, copy, ncid, varid);
}

void cdf_name_variable(struct thread *thread, struct cdf_variable *variable);
void cdf_describe(struct target target, struct cdf_variable *variable);

/* As call_on. */
ALWAYS_INLINE bool cdf_on_variable(struct call *call, struct cdf_variable *variable)
{
    if (UNLIKELY(!variable->record))
        cdf_name_variable(call->target.thread, variable);
    call_on(call, call->layer == LAYER_NETCDF ? MODULE_NETCDF_VAR : MODULE_PNETCDF_VAR,
            variable->record);
    if (UNLIKELY(variable->described != call->target.record))
        cdf_describe(call->target, variable);
    return !call->error;
}

/* `activity` is CDF_DEFINE or CDF_INQUIRE. */
void cdf_open_variable(struct call *call, struct library_copy *copy, int ncid, const int *varid,
                       enum cdf_activity activity);

/* For a variable or a group. Later calls count under the new name. */
void cdf_rename(struct call *call, struct library_copy *copy, int ncid, enum cdf_activity activity);

/* Counts what ends with the file, and frees its variables. */
void cdf_close_variables(const struct call *call, struct cdf_file *file);

/* A non-blocking call that has been posted. */
struct cdf_request {
    struct cdf_variable *variable;
    struct shape shape;
    int id;
    uint8_t direction;
    bool is_chosen; /* by the wait in progress */
};

void cdf_abandon(const struct call *call, const struct cdf_request *request);

#endif
