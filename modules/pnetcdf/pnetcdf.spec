# PnetCDF 1.12 and later. test/netcdf_api.py lists what is left out, and why.
layer pnetcdf
copies ncmpi_inq_libvers
missing NC_ENOTBUILT
bodies shared
include "modules/pnetcdf/pnetcdf.h"

# The Fortran and C++ bindings are part of the library, and their calls are the program's.
own_if false
only_if !call_is_inside(call, LAYER_PNETCDF)
error cdf_error(result)
show ncid,path file
show mpi_handle handle mpi_handles = mpi_clean(@)
show varid,varid_in,varid_out named cdf_variable_ids
show xtype named cdf_types
show omode named cdf_open_modes
show cmode named cdf_create_modes
show fillmode named cdf_fill_modes
show format named cdf_formats
show new_id,request signed = cdf_new_id(call, @)

family OP, DIRECTION = get, READING | put, WRITING
family ALL, STYLE = , CDF_INDEPENDENT | _all, CDF_COLLECTIVE
family POST, POST_DIRECTION, POST_STYLE = iget, READING, CDF_POSTED | iput, WRITING, CDF_POSTED | \
    bput, WRITING, CDF_BUFFERED
family TYPE = text | schar | uchar | short | ushort | int | uint | long | longlong | ulonglong | \
    float | double

# ---- Files

kind open
    after cdf_open(call, copy, path, how, new_id)
    int ncmpi_open(mpi_handle comm, const char *path, int omode, mpi_handle info, int *new_id); how = CDF_IN_PARALLEL
    int ncmpi_create(mpi_handle comm, const char *path, int cmode, mpi_handle info, int *new_id); \
        how = CDF_CREATES | CDF_IN_PARALLEL

kind close
    state  struct cdf_closing
    before cdf_before_close(call, copy, ncid, state)
    after  cdf_close(call, state)
    int ncmpi_{close,abort}(int ncid);

kind by_path
    after cdf_by_path(call, path, activity)
    int ncmpi_delete(const char *path, mpi_handle info); activity = CDF_DELETE
    int ncmpi_inq_file_format(const char *path, int *answer); activity = CDF_INQUIRE

kind other
    after cdf_metadata(call, copy, ncid, activity)
    let   activity = CDF_OTHER
    int ncmpi_{sync,flush}(int ncid); activity = CDF_SYNC
    int ncmpi_redef(int ncid); activity = CDF_REDEF
    int ncmpi_enddef(int ncid); activity = CDF_ENDDEF
    int ncmpi__enddef(int ncid, int64_t h_minfree, int64_t v_align, int64_t v_minfree, int64_t r_align); activity = CDF_ENDDEF
    int ncmpi_{sync_numrecs,begin_indep_data,end_indep_data,buffer_detach}(int ncid);
    int ncmpi_buffer_attach(int ncid, int64_t size);
    int ncmpi_set_fill(int ncid, int fillmode, int *old_mode);
    int ncmpi_fill_var_rec(int ncid, int varid, int64_t record);

# ---- Definitions and attributes

kind define like other
    let activity = CDF_DEFINE
    int ncmpi_rename_dim(int ncid, int dimid, const char *name);
    int ncmpi_def_var_fill(int ncid, int varid, int no_fill, const void *value);

kind dimension
    after cdf_define_dimension(call, copy, ncid, length, new_id)
    show  length named cdf_lengths
    int ncmpi_def_dim(int ncid, const char *name, int64_t length, int *new_id);

kind variable
    after cdf_open_variable(call, copy, ncid, new_id, activity)
    show  dimids list = LIST_VALUE(@, call->error ? 0 : ndims)
    int ncmpi_def_var(int ncid, const char *name, int xtype, int ndims, const int *dimids, int *new_id); activity = CDF_DEFINE
    int ncmpi_inq_varid(int ncid, const char *name, int *new_id); activity = CDF_INQUIRE

kind rename
    after cdf_rename(call, copy, ncid, CDF_DEFINE)
    int ncmpi_rename_var(int ncid, int varid, const char *name);

kind attribute like other
    let activity = CDF_PUT_ATTRIBUTE
    int ncmpi_put_att{,_schar,_uchar,_ubyte,_short,_ushort,_int,_uint,_long,_longlong,_ulonglong,_float,_double}(int ncid, int varid, const char *name, int xtype, int64_t length, const void *buf);
    int ncmpi_put_att_text(int ncid, int varid, const char *name, int64_t length, const void *buf);
    int ncmpi_get_att_${TYPE}(int ncid, int varid, const char *name, void *buf); activity = CDF_GET_ATTRIBUTE
    int ncmpi_get_att{,_ubyte}(int ncid, int varid, const char *name, void *buf); activity = CDF_GET_ATTRIBUTE
    int ncmpi_copy_att(int ncid_in, int varid_in, const char *name, int ncid, int varid_out);
    int ncmpi_rename_att(int ncid, int varid, const char *name, const char *new_name);
    int ncmpi_del_att(int ncid, int varid, const char *name);

# ---- Inquiries

kind inquire like other
    let activity = CDF_INQUIRE
    int ncmpi_inq(int ncid, int *ndims, int *nvars, int *natts, int *unlimited);
    int ncmpi_inq_{format,version,ndims,nvars,num_rec_vars,num_fix_vars,natts,unlimdim,nreqs}(int ncid, int *answer);
    int ncmpi_inq_{put_size,get_size,header_size,header_extent,recsize,buffer_usage,buffer_size}(int ncid, int64_t *answer);
    int ncmpi_{inq,get}_file_info(int ncid, void *answer);
    int ncmpi_inq_striping(int ncid, int *size, int *number);
    int ncmpi_inq_path(int ncid, int *length, char *answer);
    int ncmpi_inq_dimid(int ncid, const char *name, int *new_id);
    int ncmpi_inq_dim(int ncid, int dimid, char *name, int64_t *length);
    int ncmpi_inq_dim{name,len}(int ncid, int dimid, void *answer);
    int ncmpi_inq_var(int ncid, int varid, char *name, int *type, int *ndims, int *dimids, int *natts);
    int ncmpi_inq_var{name,type,ndims,dimid,natts,offset}(int ncid, int varid, void *answer);
    int ncmpi_inq_var_fill(int ncid, int varid, int *no_fill, void *value);
    int ncmpi_inq_att(int ncid, int varid, const char *name, int *type, int64_t *length);
    int ncmpi_inq_att{id,type,len}(int ncid, int varid, const char *name, void *answer);
    int ncmpi_inq_attname(int ncid, int varid, int number, char *name);

# Calls that are about no file. They are only traced.
kind library
    int ncmpi_set_default_format(int format, int *old_format);
    int ncmpi_inq_default_format(int *answer);
    int ncmpi_inq_malloc_{size,max_size}(int64_t *answer);
    int ncmpi_inq_malloc_list(void);
    int ncmpi_inq_files_opened(int *number, int *ids);

# ---- Data. Each call has a form for each C type, and a flexible one that takes an MPI type.

kind transfer
    state int
    after *state = cdf_transfer(call, copy, ncid, varid, &(struct cdf_access){direction, form, style, \
        pnetcdf_is_empty(bufcount, buftype), has_amount, count, stride, amount})
    let   count = NULL; stride = NULL; bufcount = 1; buftype = 0; has_amount = false; amount = 0
    show  start,count,stride,imap list = LIST_VALUE(@, *state)
    show  starts,counts list = JOINED_VALUE(@, number, *state, NULL)
    int ncmpi_${OP}_var_${TYPE}${ALL}(int ncid, int varid, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR
    int ncmpi_${OP}_var${ALL}(int ncid, int varid, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR
    int ncmpi_${OP}_var1_${TYPE}${ALL}(int ncid, int varid, const int64_t *start, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR1
    int ncmpi_${OP}_var1${ALL}(int ncid, int varid, const int64_t *start, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR1
    int ncmpi_${OP}_vara_${TYPE}${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARA
    int ncmpi_${OP}_vara${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARA
    int ncmpi_${OP}_vars_${TYPE}${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARS
    int ncmpi_${OP}_vars${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARS
    int ncmpi_${OP}_varm_${TYPE}${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, const int64_t *imap, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARM
    int ncmpi_${OP}_varm${ALL}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, const int64_t *imap, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARM

kind listed_transfer like transfer
    let has_amount = true; amount = pnetcdf_listed_points(call, copy, ncid, varid, number, counts)
    int ncmpi_${OP}_varn_${TYPE}${ALL}(int ncid, int varid, int number, pnetcdf_rows starts, pnetcdf_rows counts, void *buf); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARN
    int ncmpi_${OP}_varn${ALL}(int ncid, int varid, int number, pnetcdf_rows starts, pnetcdf_rows counts, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARN

kind typed_transfer like transfer
    let has_amount = true; amount = pnetcdf_typed_bytes(call, filetype, pnetcdf_is_empty(bufcount, buftype))
    int ncmpi_${OP}_vard${ALL}(int ncid, int varid, mpi_handle filetype, void *buf, int64_t bufcount, mpi_handle buftype); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARD

kind post like transfer
    after *state = pnetcdf_post(call, copy, ncid, varid, &(struct cdf_access){direction, form, style, \
        pnetcdf_is_empty(bufcount, buftype), has_amount, count, stride, amount}, request)
    int ncmpi_${POST}_var_${TYPE}(int ncid, int varid, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VAR
    int ncmpi_${POST}_var(int ncid, int varid, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VAR
    int ncmpi_${POST}_var1_${TYPE}(int ncid, int varid, const int64_t *start, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VAR1
    int ncmpi_${POST}_var1(int ncid, int varid, const int64_t *start, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VAR1
    int ncmpi_${POST}_vara_${TYPE}(int ncid, int varid, const int64_t *start, const int64_t *count, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARA
    int ncmpi_${POST}_vara(int ncid, int varid, const int64_t *start, const int64_t *count, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARA
    int ncmpi_${POST}_vars_${TYPE}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARS
    int ncmpi_${POST}_vars(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARS
    int ncmpi_${POST}_varm_${TYPE}(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, const int64_t *imap, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARM
    int ncmpi_${POST}_varm(int ncid, int varid, const int64_t *start, const int64_t *count, const int64_t *stride, const int64_t *imap, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARM

kind listed_post like post
    let has_amount = true; amount = pnetcdf_listed_points(call, copy, ncid, varid, number, counts)
    int ncmpi_${POST}_varn_${TYPE}(int ncid, int varid, int number, pnetcdf_rows starts, pnetcdf_rows counts, void *buf, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARN
    int ncmpi_${POST}_varn(int ncid, int varid, int number, pnetcdf_rows starts, pnetcdf_rows counts, void *buf, int64_t bufcount, mpi_handle buftype, int *request); \
        direction = ${POST_DIRECTION}; style = ${POST_STYLE}; form = CDF_VARN

kind wait
    state  struct pnetcdf_wait
    before pnetcdf_before_wait(call, copy, ncid, state, number, requests)
    after  pnetcdf_wait(call, state, style)
    show   number named pnetcdf_request_counts
    show   requests list = LIST_VALUE(@ ? state->ids : NULL, number)
    int ncmpi_wait${ALL}(int ncid, int number, int *requests, int *statuses); style = ${STYLE}

kind cancel like wait
    after pnetcdf_cancel(call, copy, ncid, state)
    int ncmpi_cancel(int ncid, int number, int *requests, int *statuses);

kind multiple
    state  struct pnetcdf_multiple
    before *state = (struct pnetcdf_multiple){copy, ncid, number, varids, \
        {direction, form, style, .is_empty = false}, counts, strides, bufcounts, buftypes}
    after  pnetcdf_transfer_multiple(call, state)
    let    counts = NULL; strides = NULL; bufcounts = NULL; buftypes = NULL
    show   varids,bufcounts list = LIST_VALUE(@, cdf_has_transferred(call) ? number : 0)
    show   starts,counts,strides list = JOINED_VALUE(@, number, 0, state)
    show   imaps pointer
    int ncmpi_m${OP}_var_${TYPE}${ALL}(int ncid, int number, const int *varids, void *bufs); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR
    int ncmpi_m${OP}_var${ALL}(int ncid, int number, const int *varids, void *bufs, const int64_t *bufcounts, const void *buftypes); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR
    int ncmpi_m${OP}_var1_${TYPE}${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, void *bufs); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR1
    int ncmpi_m${OP}_var1${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, void *bufs, const int64_t *bufcounts, const void *buftypes); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VAR1
    int ncmpi_m${OP}_vara_${TYPE}${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, void *bufs); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARA
    int ncmpi_m${OP}_vara${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, void *bufs, const int64_t *bufcounts, const void *buftypes); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARA
    int ncmpi_m${OP}_vars_${TYPE}${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, pnetcdf_rows strides, void *bufs); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARS
    int ncmpi_m${OP}_vars${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, pnetcdf_rows strides, void *bufs, const int64_t *bufcounts, const void *buftypes); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARS
    int ncmpi_m${OP}_varm_${TYPE}${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, pnetcdf_rows strides, pnetcdf_rows imaps, void *bufs); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARM
    int ncmpi_m${OP}_varm${ALL}(int ncid, int number, const int *varids, pnetcdf_rows starts, pnetcdf_rows counts, pnetcdf_rows strides, pnetcdf_rows imaps, void *bufs, const int64_t *bufcounts, const void *buftypes); \
        direction = ${DIRECTION}; style = ${STYLE}; form = CDF_VARM
