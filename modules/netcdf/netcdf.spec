# NetCDF-C 4.x: netcdf.h, netcdf_par.h, netcdf_mem.h and netcdf_filter.h. test/netcdf_api.py lists
# what is left out, and why.
layer netcdf
copies nc_inq_libvers
missing NC_ENOTBUILT
bodies shared
include "modules/netcdf/netcdf.h"

error cdf_error(result)
show ncid,path file
show mpi_handle handle mpi_handles = mpi_clean(@)
show varid,varid_in,varid_out named cdf_variable_ids
show xtype,xtype1,xtype2,field_type,base_type named cdf_types
show omode named cdf_open_modes
show cmode named cdf_create_modes
show fillmode named cdf_fill_modes
show format named cdf_formats
show filter named netcdf_filters
show new_id signed = cdf_new_id(call, @)
show dimids,dim_sizes list = LIST_VALUE(@, call->error ? 0 : ndims)
show start,count,stride,imap,chunks list = LIST_VALUE(@, *state)

family OP, DIRECTION = get, READING | put, WRITING
family TYPE = | _text | _string | _schar | _uchar | _ubyte | _short | _ushort | _int | _uint | \
    _long | _longlong | _ulonglong | _float | _double

# ---- Files

kind open
    after cdf_open(call, copy, path, how, new_id)
    let   how = 0
    int nc_open(const char *path, int omode, int *new_id);
    int nc__open(const char *path, int omode, size_t *buffer_size, int *new_id);
    int nc__open_mp(const char *path, int omode, int base_pe, size_t *buffer_size, int *new_id);
    int nc_open_mem(const char *path, int omode, size_t size, void *memory, int *new_id);
    int nc_open_memio(const char *path, int omode, void *memory, int *new_id);
    int nc_open_par(const char *path, int omode, mpi_handle comm, mpi_handle info, int *new_id); how = CDF_IN_PARALLEL
    int nc_open_par_fortran(const char *path, int omode, int comm, int info, int *new_id); how = CDF_IN_PARALLEL

kind create like open
    let how = CDF_CREATES
    int nc_create(const char *path, int cmode, int *new_id);
    int nc__create(const char *path, int cmode, size_t size, size_t *buffer_size, int *new_id);
    int nc__create_mp(const char *path, int cmode, size_t size, int base_pe, size_t *buffer_size, int *new_id);
    int nc_create_mem(const char *path, int cmode, size_t size, int *new_id);
    int nc_create_par(const char *path, int cmode, mpi_handle comm, mpi_handle info, int *new_id); \
        how = CDF_CREATES | CDF_IN_PARALLEL
    int nc_create_par_fortran(const char *path, int cmode, int comm, int info, int *new_id); \
        how = CDF_CREATES | CDF_IN_PARALLEL

kind close
    state  struct cdf_closing
    before cdf_before_close(call, copy, ncid, state)
    after  cdf_close(call, state)
    int nc_{close,abort}(int ncid);
    int nc_close_memio(int ncid, void *memory);

kind delete
    after cdf_by_path(call, path, CDF_DELETE)
    int nc_delete(const char *path);
    int nc_delete_mp(const char *path, int base_pe);

kind other
    after cdf_metadata(call, copy, ncid, activity)
    let   activity = CDF_OTHER
    int nc_sync(int ncid); activity = CDF_SYNC
    int nc_redef(int ncid); activity = CDF_REDEF
    int nc_enddef(int ncid); activity = CDF_ENDDEF
    int nc__enddef(int ncid, size_t h_minfree, size_t v_align, size_t v_minfree, size_t r_align); activity = CDF_ENDDEF
    int nc_set_fill(int ncid, int fillmode, int *old_mode);
    int nc_set_base_pe(int ncid, int base_pe);
    int nc_set_var_chunk_cache(int ncid, int varid, size_t size, size_t slots, float preemption);
    int nc_show_metadata(int ncid);
    int nc_put_vlen_element(int ncid, int xtype, void *element, size_t length, const void *buf);
    int nc_get_vlen_element(int ncid, int xtype, const void *element, size_t *length, void *buf);
    int nc_reclaim_data{,_all}(int ncid, int xtype, void *buf, size_t elements);
    int nc_{copy_data,copy_data_all,dump_data}(int ncid, int xtype, const void *buf, size_t elements, void *out);

kind parallel_access
    after netcdf_set_access(call, copy, ncid, varid, access)
    show  access named netcdf_accesses
    int nc_var_par_access(int ncid, int varid, int access);

# ---- Definitions

kind define like other
    let  activity = CDF_DEFINE
    show endian named netcdf_byte_orders
    show quantization named netcdf_quantizations
    int nc_rename_dim(int ncid, int dimid, const char *name);
    int nc_def_{compound,opaque}(int ncid, size_t size, const char *name, int *new_id);
    int nc_insert_compound(int ncid, int xtype, const char *name, size_t offset, int field_type);
    int nc_insert_array_compound(int ncid, int xtype, const char *name, size_t offset, int field_type, int ndims, const int *dim_sizes);
    int nc_def_vlen(int ncid, const char *name, int base_type, int *new_id);
    int nc_def_enum(int ncid, int base_type, const char *name, int *new_id);
    int nc_insert_enum(int ncid, int xtype, const char *name, const void *value);
    int nc_def_var_fill(int ncid, int varid, int no_fill, const void *value);
    int nc_def_var_endian(int ncid, int varid, int endian);
    int nc_def_var_quantize(int ncid, int varid, int quantization, int digits);

kind dimension
    after cdf_define_dimension(call, copy, ncid, (int64_t)length, new_id)
    show  length named cdf_lengths
    int nc_def_dim(int ncid, const char *name, size_t length, int *new_id);

kind variable
    after cdf_open_variable(call, copy, ncid, new_id, activity)
    int nc_def_var(int ncid, const char *name, int xtype, int ndims, const int *dimids, int *new_id); activity = CDF_DEFINE
    int nc_inq_varid(int ncid, const char *name, int *new_id); activity = CDF_INQUIRE

kind storage
    state int
    after *state = netcdf_define_storage(call, copy, ncid, varid)
    show  storage named netcdf_storages
    show  chunks list = LIST_VALUE(@, storage == NC_CHUNKED ? *state : 0)
    show  parameters list = LIST_VALUE(@, call->error ? 0 : nparams)
    int nc_def_var_chunking(int ncid, int varid, int storage, const size_t *chunks);
    int nc_def_var_deflate(int ncid, int varid, int shuffle, int deflate, int level);
    int nc_def_var_fletcher32(int ncid, int varid, int fletcher32);
    int nc_def_var_szip(int ncid, int varid, int options, int pixels_per_block);
    int nc_def_var_{bzip2,zstandard}(int ncid, int varid, int level);
    int nc_def_var_blosc(int ncid, int varid, unsigned compressor, unsigned level, unsigned block_size, unsigned shuffle);
    int nc_def_var_filter(int ncid, int varid, unsigned filter, size_t nparams, const unsigned *parameters);

kind rename
    after cdf_rename(call, copy, ncid, activity)
    int nc_rename_var(int ncid, int varid, const char *name); activity = CDF_DEFINE
    int nc_rename_grp(int ncid, const char *name); activity = CDF_GROUP

kind group like other
    let activity = CDF_GROUP
    int nc_{def_grp,inq_ncid,inq_grp_ncid,inq_grp_full_ncid}(int ncid, const char *name, int *new_id);
    int nc_inq_grp_parent(int ncid, int *new_id);
    int nc_inq_grps(int ncid, int *number, int *ids);
    int nc_inq_grpname(int ncid, char *name);
    int nc_inq_grpname_len(int ncid, size_t *length);
    int nc_inq_grpname_full(int ncid, size_t *length, char *name);

# ---- Attributes

kind attribute like other
    let activity = CDF_PUT_ATTRIBUTE
    int nc_put_att{,_schar,_uchar,_ubyte,_short,_ushort,_int,_uint,_long,_longlong,_ulonglong,_float,_double}(int ncid, int varid, const char *name, int xtype, size_t length, const void *buf);
    int nc_put_att_{text,string}(int ncid, int varid, const char *name, size_t length, const void *buf);
    int nc_get_att${TYPE}(int ncid, int varid, const char *name, void *buf); activity = CDF_GET_ATTRIBUTE
    int nc_copy_att(int ncid_in, int varid_in, const char *name, int ncid, int varid_out);
    int nc_rename_att(int ncid, int varid, const char *name, const char *new_name);
    int nc_del_att(int ncid, int varid, const char *name);

# ---- Inquiries

kind inquire like other
    let  activity = CDF_INQUIRE
    show dimids,dim_sizes pointer
    int nc_inq(int ncid, int *ndims, int *nvars, int *natts, int *unlimited);
    int nc_inq_{ndims,nvars,natts,unlimdim,format,base_pe}(int ncid, int *answer);
    int nc_inq_{unlimdims,varids,typeids}(int ncid, int *number, int *ids);
    int nc_inq_dimids(int ncid, int *number, int *ids, int include_parents);
    int nc_inq_format_extended(int ncid, int *answer, int *mode);
    int nc_inq_path(int ncid, size_t *length, char *answer);
    int nc_inq_filter_avail(int ncid, unsigned filter);
    int nc_inq_{dimid,typeid}(int ncid, const char *name, int *new_id);
    int nc_inq_dim(int ncid, int dimid, char *name, size_t *length);
    int nc_inq_dimname(int ncid, int dimid, char *name);
    int nc_inq_att(int ncid, int varid, const char *name, int *type, size_t *length);
    int nc_inq_att{id,type,len}(int ncid, int varid, const char *name, void *answer);
    int nc_inq_attname(int ncid, int varid, int number, char *name);
    int nc_inq_var(int ncid, int varid, char *name, int *type, int *ndims, int *dimids, int *natts);
    int nc_inq_var{name,type,ndims,dimid,natts,_fletcher32,_endian}(int ncid, int varid, void *answer);
    int nc_inq_var_{quantize,szip,chunking,fill,filter_ids,bzip2,zstandard}(int ncid, int varid, void *answer, void *detail);
    int nc_inq_var_deflate(int ncid, int varid, int *shuffle, int *deflate, int *level);
    int nc_inq_var_blosc(int ncid, int varid, int *has_filter, unsigned *compressor, unsigned *level, unsigned *block_size, unsigned *shuffle);
    int nc_inq_var_filter(int ncid, int varid, unsigned *id, size_t *nparams, unsigned *parameters);
    int nc_inq_var_filter_info(int ncid, int varid, unsigned filter, size_t *nparams, unsigned *parameters);
    int nc_get_var_chunk_cache(int ncid, int varid, size_t *size, size_t *slots, float *preemption);
    int nc_inq_type_equal(int ncid, int xtype1, int ncid2, int xtype2, int *answer);
    int nc_inq_{type,opaque}(int ncid, int xtype, char *name, size_t *size);
    int nc_inq_user_type(int ncid, int xtype, char *name, size_t *size, int *base, size_t *fields, int *type_class);
    int nc_inq_vlen(int ncid, int xtype, char *name, size_t *size, int *base);
    int nc_inq_enum(int ncid, int xtype, char *name, int *base, size_t *size, size_t *members);
    int nc_inq_enum_member(int ncid, int xtype, int index, char *name, void *value);
    int nc_inq_enum_ident(int ncid, int xtype, long long value, char *name);
    int nc_inq_compound(int ncid, int xtype, char *name, size_t *size, size_t *fields);
    int nc_inq_compound_{name,size,nfields}(int ncid, int xtype, void *answer);
    int nc_inq_compound_field(int ncid, int xtype, int field, char *name, size_t *offset, int *type, int *ndims, int *dim_sizes);
    int nc_inq_compound_field{name,offset,type,ndims,dim_sizes}(int ncid, int xtype, int field, void *answer);
    int nc_inq_compound_fieldindex(int ncid, int xtype, const char *name, int *new_id);

kind length like inquire
    after_own netcdf_overhear_length(copy, ncid, dimid, result, length)
    int nc_inq_dimlen(int ncid, int dimid, size_t *length);

# ---- Data

kind transfer
    state int
    after *state = cdf_transfer(call, copy, ncid, varid, &(struct cdf_access){direction, form, \
        .count = (const int64_t *)count, .stride = (const int64_t *)stride})
    let   count = NULL; stride = NULL
    int nc_${OP}_var${TYPE}(int ncid, int varid, void *buf); direction = ${DIRECTION}; form = CDF_VAR
    int nc_${OP}_var1${TYPE}(int ncid, int varid, const size_t *start, void *buf); \
        direction = ${DIRECTION}; form = CDF_VAR1
    int nc_${OP}_vara${TYPE}(int ncid, int varid, const size_t *start, const size_t *count, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARA
    int nc_${OP}_vars${TYPE}(int ncid, int varid, const size_t *start, const size_t *count, const ptrdiff_t *stride, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARS
    int nc_${OP}_varm${TYPE}(int ncid, int varid, const size_t *start, const size_t *count, const ptrdiff_t *stride, const ptrdiff_t *imap, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARM

kind copy
    after netcdf_copy_variable(call, copy, ncid_in, varid, ncid)
    int nc_copy_var(int ncid_in, int varid, int ncid);

# ---- Calls that are about no file. They are only traced.

kind library
    int nc_{initialize,finalize}(void);
    int nc_set_default_format(int format, int *old_format);
    int nc_set_chunk_cache(size_t size, size_t slots, float preemption);
    int nc_get_chunk_cache(size_t *size, size_t *slots, float *preemption);
    int nc_set_alignment(int threshold, int alignment);
    int nc_get_alignment(int *threshold, int *alignment);
    int nc_set_meta_block_size(size_t size);
    int nc_get_meta_block_size(size_t *size);
    int nc_set_log_level(int level);
    int nc_{def,inq}_user_format(int mode, void *table, char *magic_number);
    int nc_free_vlen(void *buf);
    int nc_free_{vlens,string}(size_t elements, void *buf);
    int nc_rc_set(const char *key, const void *value);
    int nc_plugin_path_{ndirs,get,set}(void *directories);
    int nc_filter_path_query(int id);

# ---- The version 2 interface, whose calls return the new id, or -1.

kind old_open like open
    error netcdf_old_error(result)
    let   new_id = &result
    int ncopen(const char *path, int omode);
    int nccreate(const char *path, int cmode); how = CDF_CREATES

kind old_close like close
    error netcdf_old_error(result)
    int nc{close,abort}(int ncid);

kind old_dimension like dimension
    error netcdf_old_error(result)
    int ncdimdef(int ncid, const char *name, long length); new_id = &result

kind old_variable like variable
    error netcdf_old_error(result)
    let   new_id = &result
    int ncvardef(int ncid, const char *name, int xtype, int ndims, const int *dimids); activity = CDF_DEFINE
    int ncvarid(int ncid, const char *name); activity = CDF_INQUIRE

kind old_rename like rename
    error netcdf_old_error(result)
    int ncvarrename(int ncid, int varid, const char *name); activity = CDF_DEFINE

kind old_other like inquire
    error netcdf_old_error(result)
    int ncsync(int ncid); activity = CDF_SYNC
    int ncredef(int ncid); activity = CDF_REDEF
    int ncendef(int ncid); activity = CDF_ENDDEF
    int ncsetfill(int ncid, int fillmode); activity = CDF_OTHER
    int ncdimrename(int ncid, int dimid, const char *name); activity = CDF_DEFINE
    int ncattget(int ncid, int varid, const char *name, void *buf); activity = CDF_GET_ATTRIBUTE
    int ncattput(int ncid, int varid, const char *name, int xtype, int length, const void *buf); activity = CDF_PUT_ATTRIBUTE
    int ncattcopy(int ncid_in, int varid_in, const char *name, int ncid, int varid_out); activity = CDF_PUT_ATTRIBUTE
    int ncattrename(int ncid, int varid, const char *name, const char *new_name); activity = CDF_PUT_ATTRIBUTE
    int ncattdel(int ncid, int varid, const char *name); activity = CDF_PUT_ATTRIBUTE
    int ncinquire(int ncid, int *ndims, int *nvars, int *natts, int *unlimited);
    int ncdimid(int ncid, const char *name);
    int ncdiminq(int ncid, int dimid, char *name, long *length);
    int ncattinq(int ncid, int varid, const char *name, int *type, int *length);
    int ncattname(int ncid, int varid, int number, char *name);
    int ncvarinq(int ncid, int varid, char *name, int *type, int *ndims, int *dimids, int *natts);
    int ncrecinq(int ncid, int *number, int *ids, long *sizes);

kind old_transfer like transfer
    error netcdf_old_error(result)
    int ncvar${OP}1(int ncid, int varid, const long *start, void *buf); direction = ${DIRECTION}; form = CDF_VAR1
    int ncvar${OP}(int ncid, int varid, const long *start, const long *count, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARA
    int ncvar${OP}s(int ncid, int varid, const long *start, const long *count, const long *stride, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARS
    int ncvar${OP}g(int ncid, int varid, const long *start, const long *count, const long *stride, const long *imap, void *buf); \
        direction = ${DIRECTION}; form = CDF_VARM

kind old_record
    error netcdf_old_error(result)
    after netcdf_transfer_record(call, copy, ncid, direction, buffers)
    int ncrec${OP}(int ncid, long record, void *const *buffers); direction = ${DIRECTION}
