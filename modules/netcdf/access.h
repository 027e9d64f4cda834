/* Reads and writes of variables, in both libraries. Bytes are those of the elements in the file. */
#ifndef IOSONDE_NETCDF_ACCESS_H
#define IOSONDE_NETCDF_ACCESS_H

#include "modules/netcdf/cdf.h"

/* The suffix of the function: var, var1, vara and so on. */
enum cdf_form { CDF_VAR, CDF_VAR1, CDF_VARA, CDF_VARS, CDF_VARM, CDF_VARN, CDF_VARD };

enum cdf_style {
    CDF_INDEPENDENT, /* unless nc_var_par_access has said otherwise */
    CDF_COLLECTIVE,
    CDF_POSTED,
    CDF_BUFFERED,
};

struct cdf_access {
    enum direction direction;
    enum cdf_form form;
    enum cdf_style style;
    bool is_empty;         /* whatever the rest says */
    bool has_amount;       /* and no count */
    const int64_t *count;  /* NULL means the whole variable */
    const int64_t *stride; /* may be NULL */
    uint64_t amount;       /* elements, or for CDF_VARD bytes */
};

/* A value that is out of range fails the call, but everything is still transferred. */
ALWAYS_INLINE bool cdf_has_transferred(const struct call *call)
{
    return LIKELY(!call->error) || call->error == -NC_ERANGE;
}

/* For a call that is on the variable: counts its form and style, and measures it. */
void cdf_count_access(struct call *call, struct cdf_variable *variable,
                      const struct cdf_access *access, struct shape *shape);

/* Then this counts the bytes, and the call's time. */
void cdf_count_bytes(struct call *call, enum direction direction, const struct shape *shape);

/* Puts the call on its variable, or else on its file, and then gives NULL. */
struct cdf_variable *cdf_begin_access(struct call *call, struct library_copy *copy, int ncid,
                                      int varid);

/* The hook of a blocking call. Returns the length of its lists, for the trace. */
int cdf_transfer(struct call *call, struct library_copy *copy, int ncid, int varid,
                 const struct cdf_access *access);

/* One call that moves the data of several variables. Its time, and what it asked of the layers
 * beneath, is divided among them by their bytes. */
struct cdf_division {
    struct call *call;
    uint64_t bytes[DIRECTIONS]; /* that no part has taken yet: the caller adds them up first */
    uint64_t taken_time;
};

/* Makes `part` a call on the variable that lasts for its share of the time. */
void cdf_take_part(struct cdf_division *division, struct cdf_variable *variable,
                   enum direction direction, uint64_t bytes, struct call *part);

/* Counts a part's bytes, and shows them in the trace. */
void cdf_end_part(struct call *part, enum direction direction, const struct shape *shape);

/* For a call that is on its file: the time that no part took stays there. */
void cdf_end_division(const struct cdf_division *division);

/* Gives the access of the item `index` of a call's list, and its variable, or NULL for none. */
typedef struct cdf_variable *cdf_list_item(const struct call *call, const void *list, int index,
                                           struct cdf_access *access);

/* The hook of a blocking call on several variables. */
void cdf_transfer_list(struct call *call, struct cdf_file *file, cdf_list_item item,
                       const void *list, int count);

#endif
