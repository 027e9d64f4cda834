# The public C API of HDF5 1.10 to 2.x, serial and parallel. test/hdf5_prototypes.py compares it with
# the installed headers, and lists what is left out. In a call on a file, `id` says which file.
layer  hdf5
copies H5get_libversion
bodies shared
include "modules/hdf5/hdf5.h"

let hdf5 = hdf5_of(copy)

show path             file
show hid_t            handle h5_ids
show plist_id         handle h5_lists = hdf5_shown_list(hdf5, @)
show type_id          handle h5_types = hdf5_shown_type(hdf5, @)
show space_id         handle h5_spaces
show stack_id         handle h5_stacks
show set_id           handle h5_sets
show mpi_handle       pointer = mpi_clean(@)
show object_token     pointer = @.words[0]
show haddr_t          unsigned
show hbool_t          unsigned = (uint8_t)@
show access_flags     named h5_access_flags
show alloc_time       named h5_alloc_times
show byte_order       named h5_byte_orders
show character_set    named h5_character_sets
show close_degree     named h5_close_degrees
show fill_time        named h5_fill_times
show filter_id        named h5_filters
show flush_scope      named h5_flush_scopes
show format_version   named h5_format_versions
show id_kind          named h5_id_kinds
show index_kind       named h5_index_kinds
show iteration_order  named h5_iteration_orders
show layout_kind      named h5_layouts
show link_kind        named h5_link_kinds
show reference_kind   named h5_reference_kinds
show select_operation named h5_select_operations
show selection_kind   named h5_selection_kinds
show space_class      named h5_space_classes
show string_padding   named h5_string_paddings
show transfer_mode    named h5_transfer_modes
show type_class       named h5_type_classes

# ---- Calls on a file, or on what is in one

kind measured
    only_if hdf5
    error   HDF5_FAILED(result)
    let     reach = BY_PATH; is_async = false; is_deprecated = false
    show    consthsize_t* list = ACCEPTED_LIST(@, hdf5_dataset_rank(hdf5, id))

kind transfer like measured
    frame inline
    after hdf5_transfer(call, hdf5, &(struct request){dataset, mem_space, file_space, dxpl, direction, is_async})
    herr_t H5Dread(hid_t dataset, type_id mem_type, space_id mem_space, space_id file_space, plist_id dxpl, void *buf); \
        direction = READING
    herr_t H5Dread_async(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset, type_id mem_type, space_id mem_space, space_id file_space, plist_id dxpl, void *buf, set_id set); \
        direction = READING; is_async = true
    herr_t H5Dwrite(hid_t dataset, type_id mem_type, space_id mem_space, space_id file_space, plist_id dxpl, void *buf); \
        direction = WRITING
    herr_t H5Dwrite_async(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset, type_id mem_type, space_id mem_space, space_id file_space, plist_id dxpl, void *buf, set_id set); \
        direction = WRITING; is_async = true

kind multi like measured
    after hdf5_transfer_multi(call, hdf5, &(struct multi_request){count, datasets, mem_spaces, file_spaces, {0, 0, 0, dxpl, direction, is_async}})
    show  consthid_t* list = ACCEPTED_LIST(@, count)
    herr_t H5Dread_multi(size_t count, const hid_t *datasets, const hid_t *mem_types, const hid_t *mem_spaces, const hid_t *file_spaces, plist_id dxpl, void *buf); \
        direction = READING
    herr_t H5Dread_multi_async(const char *app_file, const char *app_func, unsigned app_line, size_t count, const hid_t *datasets, const hid_t *mem_types, const hid_t *mem_spaces, const hid_t *file_spaces, plist_id dxpl, void *buf, set_id set); \
        direction = READING; is_async = true
    herr_t H5Dwrite_multi(size_t count, const hid_t *datasets, const hid_t *mem_types, const hid_t *mem_spaces, const hid_t *file_spaces, plist_id dxpl, void *buf); \
        direction = WRITING
    herr_t H5Dwrite_multi_async(const char *app_file, const char *app_func, unsigned app_line, size_t count, const hid_t *datasets, const hid_t *mem_types, const hid_t *mem_spaces, const hid_t *file_spaces, plist_id dxpl, void *buf, set_id set); \
        direction = WRITING; is_async = true

kind chunk like measured
    let id = dataset

kind write_chunk like chunk
    after hdf5_transfer_chunk(call, hdf5, id, WRITING, data_size)
    herr_t H5Dwrite_chunk(hid_t dataset, plist_id dxpl, uint32_t filters, const hsize_t *offset, size_t data_size, void *buf);

kind read_chunk like chunk
    after hdf5_read_chunk(call, hdf5, id, offset)
    herr_t H5Dread_chunk{,1}(hid_t dataset, plist_id dxpl, const hsize_t *offset, void *filters, void *buf);

kind read_sized_chunk like chunk
    state  size_t
    before *state = buf && buf_size ? *buf_size : 0
    after  hdf5_read_sized_chunk(call, hdf5, id, *state, buf_size)
    herr_t H5Dread_chunk2(hid_t dataset, plist_id dxpl, const hsize_t *offset, void *filters, void *buf, size_t *buf_size);

kind create_dataset like measured
    after hdf5_open_dataset(call, hdf5, id, result, reach, &(struct dataset_creation){type, space, dcpl}, is_deprecated)
    hid_t H5Dcreate1(hid_t id, const char *name, type_id type, space_id space, plist_id dcpl); \
        is_deprecated = true
    hid_t H5Dcreate2(hid_t id, const char *name, type_id type, space_id space, plist_id lcpl, plist_id dcpl, plist_id dapl);
    hid_t H5Dcreate_anon(hid_t id, type_id type, space_id space, plist_id dcpl, plist_id dapl); \
        reach = BY_ADDRESS
    hid_t H5Dcreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, type_id type, space_id space, plist_id lcpl, plist_id dcpl, plist_id dapl, set_id set);

kind open_dataset like measured
    after hdf5_open_dataset(call, hdf5, id, result, reach, NULL, is_deprecated)
    hid_t H5Dopen1(hid_t id, const char *name); is_deprecated = true
    hid_t H5Dopen2(hid_t id, const char *name, plist_id dapl);
    hid_t H5Dopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id dapl, set_id set);

kind resize like measured
    after hdf5_resize(call, hdf5, id)
    herr_t H5D{extend,set_extent}(hid_t id, const hsize_t *size);
    herr_t H5Dset_extent_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const hsize_t *size, set_id set);

kind refresh like measured
    after hdf5_refresh(call, hdf5, id)
    herr_t H5{Drefresh,Orefresh}(hid_t id);
    herr_t H5Orefresh_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set);

kind open_file like measured
    after hdf5_open_file(call, hdf5, path, fapl, result)
    hid_t H5Fcreate(const char *path, access_flags flags, plist_id fcpl, plist_id fapl);
    hid_t H5Fcreate_async(const char *app_file, const char *app_func, unsigned app_line, const char *path, access_flags flags, plist_id fcpl, plist_id fapl, set_id set);
    hid_t H5Fopen(const char *path, access_flags flags, plist_id fapl);
    hid_t H5Fopen_async(const char *app_file, const char *app_func, unsigned app_line, const char *path, access_flags flags, plist_id fapl, set_id set);

kind reopen like measured
    after hdf5_reopen_file(call, hdf5, id, result)
    hid_t H5Freopen(hid_t id);
    hid_t H5Freopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set);

kind get_file like measured
    after hdf5_get_file(call, hdf5, id, result)
    hid_t H5Iget_file_id(hid_t id);

kind on_path like measured
    after hdf5_on_path(call, path)
    herr_t H5Fdelete(const char *path, plist_id fapl);
    htri_t H5Fis_accessible(const char *path, plist_id fapl);
    htri_t H5Fis_hdf5(const char *path);

kind open like measured
    after hdf5_open(call, hdf5, id, result, topic, reach)
    let   topic = ABOUT_OBJECT
    hid_t H5Mcreate(hid_t id, const char *name, type_id key_type, type_id val_type, plist_id lcpl, plist_id mcpl, plist_id mapl);
    hid_t H5Mcreate_anon(hid_t id, type_id key_type, type_id val_type, plist_id mcpl, plist_id mapl); \
        reach = BY_ADDRESS
    hid_t H5Mcreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, type_id key_type, type_id val_type, plist_id lcpl, plist_id mcpl, plist_id mapl, set_id set);
    hid_t H5Mopen(hid_t id, const char *name, plist_id mapl);
    hid_t H5Mopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id mapl, set_id set);
    hid_t H5Oopen(hid_t id, const char *name, plist_id lapl);
    hid_t H5Oopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id lapl, set_id set);
    hid_t H5Oopen_by_addr(hid_t id, haddr_t addr); reach = BY_ADDRESS
    hid_t H5Oopen_by_idx(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id lapl);
    hid_t H5Oopen_by_idx_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id lapl, set_id set);
    hid_t H5Oopen_by_token(hid_t id, object_token token); reach = BY_ADDRESS
    hid_t H5Rdereference1(hid_t id, reference_kind ref_type, void *ref); reach = BY_ADDRESS
    hid_t H5Rdereference2(hid_t id, plist_id oapl, reference_kind ref_type, void *ref); reach = BY_ADDRESS
    hid_t H5Ropen_attr(void *ref_ptr, plist_id rapl, plist_id aapl); \
        id = 0; reach = BY_ADDRESS; topic = ABOUT_ATTRIBUTE
    hid_t H5Ropen_attr_async(const char *app_file, const char *app_func, unsigned app_line, void *ref_ptr, plist_id rapl, plist_id aapl, set_id set); \
        id = 0; reach = BY_ADDRESS; topic = ABOUT_ATTRIBUTE
    hid_t H5Ropen_object(void *ref_ptr, plist_id rapl, plist_id oapl); id = 0; reach = BY_ADDRESS
    hid_t H5Ropen_object_async(const char *app_file, const char *app_func, unsigned app_line, void *ref_ptr, plist_id rapl, plist_id oapl, set_id set); \
        id = 0; reach = BY_ADDRESS
    hid_t H5Topen1(hid_t id, const char *name);
    hid_t H5Topen2(hid_t id, const char *name, plist_id tapl);
    hid_t H5Topen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id tapl, set_id set);

kind open_group like open
    let topic = ABOUT_GROUP
    hid_t H5Gcreate1(hid_t id, const char *name, size_t size_hint);
    hid_t H5Gcreate2(hid_t id, const char *name, plist_id lcpl, plist_id gcpl, plist_id gapl);
    hid_t H5Gcreate_anon(hid_t id, plist_id gcpl, plist_id gapl); reach = BY_ADDRESS
    hid_t H5Gcreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id lcpl, plist_id gcpl, plist_id gapl, set_id set);
    hid_t H5Gopen1(hid_t id, const char *name);
    hid_t H5Gopen2(hid_t id, const char *name, plist_id gapl);
    hid_t H5Gopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id gapl, set_id set);

kind open_attribute like open
    let topic = ABOUT_ATTRIBUTE
    hid_t H5Acreate1(hid_t id, const char *name, type_id type, space_id space, plist_id acpl);
    hid_t H5Acreate2(hid_t id, const char *attr_name, type_id type, space_id space, plist_id acpl, plist_id aapl);
    hid_t H5Acreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *attr_name, type_id type, space_id space, plist_id acpl, plist_id aapl, set_id set);
    hid_t H5Acreate_by_name(hid_t id, const char *obj_name, const char *attr_name, type_id type, space_id space, plist_id acpl, plist_id aapl, plist_id lapl);
    hid_t H5Acreate_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *obj_name, const char *attr_name, type_id type, space_id space, plist_id acpl, plist_id aapl, plist_id lapl, set_id set);
    hid_t H5Aopen(hid_t id, const char *attr_name, plist_id aapl);
    hid_t H5Aopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *attr_name, plist_id aapl, set_id set);
    hid_t H5Aopen_by_idx(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id aapl, plist_id lapl);
    hid_t H5Aopen_by_idx_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id aapl, plist_id lapl, set_id set);
    hid_t H5Aopen_by_name(hid_t id, const char *obj_name, const char *attr_name, plist_id aapl, plist_id lapl);
    hid_t H5Aopen_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *obj_name, const char *attr_name, plist_id aapl, plist_id lapl, set_id set);
    hid_t H5Aopen_idx(hid_t id, unsigned idx);
    hid_t H5Aopen_name(hid_t id, const char *name);

kind close like measured
    after hdf5_close(call, hdf5, id, topic)
    herr_t H5Aclose(hid_t id); topic = ABOUT_ATTRIBUTE
    herr_t H5Aclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_ATTRIBUTE
    herr_t H5Dclose(hid_t id); topic = ABOUT_DATASET
    herr_t H5Dclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_DATASET
    herr_t H5Fclose(hid_t id); topic = ABOUT_FILE
    herr_t H5Fclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_FILE
    herr_t H5Gclose(hid_t id); topic = ABOUT_GROUP
    herr_t H5Gclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_GROUP
    herr_t H5{Mclose,Oclose}(hid_t id); topic = ABOUT_OBJECT
    herr_t H5{Mclose_async,Oclose_async}(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_OBJECT
    herr_t H5Tclose(type_id id); topic = ABOUT_OBJECT
    herr_t H5Tclose_async(const char *app_file, const char *app_func, unsigned app_line, type_id id, set_id set); \
        topic = ABOUT_OBJECT

kind release like measured
    after hdf5_release(call, hdf5, id, result)
    int H5Idec_ref(hid_t id);

kind flush like measured
    after hdf5_flush(call, hdf5, id, topic)
    let   topic = ABOUT_FILE
    herr_t H5{Dflush,Oflush}(hid_t id); topic = ABOUT_DATASET
    herr_t H5Fflush(hid_t id, flush_scope scope);
    herr_t H5Fflush_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, flush_scope scope, set_id set);
    herr_t H5Gflush(hid_t id);
    herr_t H5Oflush_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set); \
        topic = ABOUT_DATASET
    herr_t H5Tflush(type_id id);

kind attribute_transfer like measured
    after hdf5_attribute_transfer(call, hdf5, id, direction)
    herr_t H5Aread(hid_t id, type_id type, void *buf); direction = READING
    herr_t H5Aread_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, type_id dtype, void *buf, set_id set); \
        direction = READING
    herr_t H5Awrite(hid_t id, type_id type, void *buf); direction = WRITING
    herr_t H5Awrite_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, type_id type, void *buf, set_id set); \
        direction = WRITING

kind link like measured
    after hdf5_link(call, hdf5, linked, id)
    herr_t H5Olink(hid_t linked, hid_t id, const char *new_name, plist_id lcpl, plist_id lapl);

# The callback gets `op_data` as its argument number `data_place`, from 0.
kind iterate like measured
    state  struct callback
    before callback_begin(state, call, &op, &op_data, data_place)
    after  hdf5_iterate(call, hdf5, id, topic, state)
    show   op      pointer = state->function
    show   op_data pointer = state->data
    let    data_place = 3
    herr_t H5Aiterate1(hid_t id, void *idx, void *op, void *op_data); topic = ABOUT_ATTRIBUTE; data_place = 2
    herr_t H5Aiterate2(hid_t id, index_kind idx_type, iteration_order order, void *idx, void *op, void *op_data); \
        topic = ABOUT_ATTRIBUTE
    herr_t H5Aiterate_by_name(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, void *idx, void *op, void *op_data, plist_id lapl); \
        topic = ABOUT_ATTRIBUTE
    herr_t H5Dchunk_iter(hid_t id, plist_id dxpl, void *op, void *op_data); \
        topic = ABOUT_DATASET; data_place = 4
    herr_t H5Giterate(hid_t id, const char *name, void *idx, void *op, void *op_data); \
        topic = ABOUT_GROUP; data_place = 2
    herr_t H5Literate{,1,2}(hid_t id, index_kind idx_type, iteration_order order, void *idx, void *op, void *op_data); \
        topic = ABOUT_LINK
    herr_t H5Literate_by_name{,1,2}(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, void *idx, void *op, void *op_data, plist_id lapl); \
        topic = ABOUT_LINK
    herr_t H5Lvisit{,1,2}(hid_t id, index_kind idx_type, iteration_order order, void *op, void *op_data); \
        topic = ABOUT_LINK
    herr_t H5Lvisit_by_name{,1,2}(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, void *op, void *op_data, plist_id lapl); \
        topic = ABOUT_LINK
    herr_t H5Miterate(hid_t id, void *idx, type_id key_mem_type, void *op, void *op_data, plist_id dxpl); \
        topic = ABOUT_OBJECT; data_place = 2
    herr_t H5Miterate_by_name(hid_t id, const char *map_name, void *idx, type_id key_mem_type, void *op, void *op_data, plist_id dxpl, plist_id lapl); \
        topic = ABOUT_OBJECT; data_place = 2
    herr_t H5Ovisit{,1}(hid_t id, index_kind idx_type, iteration_order order, void *op, void *op_data); \
        topic = ABOUT_OBJECT
    herr_t H5Ovisit{2,3}(hid_t id, index_kind idx_type, iteration_order order, void *op, void *op_data, unsigned fields); \
        topic = ABOUT_OBJECT
    herr_t H5Ovisit_by_name{,1}(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, void *op, void *op_data, plist_id lapl); \
        topic = ABOUT_OBJECT
    herr_t H5Ovisit_by_name{2,3}(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, void *op, void *op_data, unsigned fields, plist_id lapl); \
        topic = ABOUT_OBJECT

kind wait like measured
    after hdf5_wait(call)
    herr_t H5ESwait(set_id set, uint64_t timeout, void *num_in_progress, void *err_occurred);

kind close_library like measured
    after hdf5_close_library(call, hdf5)
    herr_t H5close(void);

kind on_object like measured
    after hdf5_other(call, hdf5, id, topic)
    let   topic = ABOUT_OBJECT
    herr_t H5Mdelete(hid_t id, type_id key_mem_type, void *key, plist_id dxpl);
    herr_t H5Mexists(hid_t id, type_id key_mem_type, void *key, void *exists, plist_id dxpl);
    herr_t H5M{get,put}(hid_t id, type_id key_mem_type, void *key, type_id val_mem_type, void *value, plist_id dxpl);
    hid_t H5Mget_{access_plist,create_plist,key_type,val_type}(hid_t id);
    herr_t H5M{get_async,put_async}(const char *app_file, const char *app_func, unsigned app_line, hid_t id, type_id key_mem_type, void *key, type_id val_mem_type, void *value, plist_id dxpl, set_id set);
    herr_t H5Mget_count(hid_t id, void *answer, plist_id dxpl);
    herr_t H5Oare_mdc_flushes_disabled(hid_t id, void *are_disabled);
    herr_t H5Ocopy(hid_t id, const char *src_name, hid_t dst_loc, const char *dst_name, plist_id ocpypl, plist_id lcpl);
    herr_t H5Ocopy_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *src_name, hid_t dst_loc, const char *dst_name, plist_id ocpypl, plist_id lcpl, set_id set);
    herr_t H5O{decr_refcount,disable_mdc_flushes,enable_mdc_flushes,incr_refcount}(hid_t id);
    htri_t H5Oexists_by_name(hid_t id, const char *name, plist_id lapl);
    ssize_t H5Oget_comment(hid_t id, void *answer, size_t bufsize);
    ssize_t H5Oget_comment_by_name(hid_t id, const char *name, void *answer, size_t bufsize, plist_id lapl);
    herr_t H5Oget_info{,1}(hid_t id, void *answer);
    herr_t H5Oget_{info2,info3,native_info}(hid_t id, void *answer, unsigned fields);
    herr_t H5Oget_info_by_idx{,1}(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, plist_id lapl);
    herr_t H5Oget_{info_by_idx2,info_by_idx3,native_info_by_idx}(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, unsigned fields, plist_id lapl);
    herr_t H5Oget_info_by_name{,1}(hid_t id, const char *name, void *answer, plist_id lapl);
    herr_t H5Oget_{info_by_name2,info_by_name3,native_info_by_name}(hid_t id, const char *name, void *answer, unsigned fields, plist_id lapl);
    herr_t H5Oget_info_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, void *answer, unsigned fields, plist_id lapl, set_id set);
    herr_t H5Oset_comment(hid_t id, const char *comment);
    herr_t H5Oset_comment_by_name(hid_t id, const char *name, const char *comment, plist_id lapl);
    herr_t H5Rcreate(void *ref, hid_t id, const char *name, reference_kind ref_type, space_id space);
    herr_t H5Rcreate_attr(hid_t id, const char *name, const char *attr_name, plist_id oapl, void *ref_ptr);
    herr_t H5Rcreate_object(hid_t id, const char *name, plist_id oapl, void *ref_ptr);
    herr_t H5Rcreate_region(hid_t id, const char *name, space_id space, plist_id oapl, void *ref_ptr);
    ssize_t H5Rget_name(hid_t id, reference_kind ref_type, void *ref, void *name, size_t size);
    int H5Rget_obj_type1(hid_t id, reference_kind ref_type, void *answer);
    herr_t H5Rget_obj_type2(hid_t id, reference_kind ref_type, void *ref, void *obj_type);
    hid_t H5Rget_region(hid_t id, reference_kind ref_type, void *answer);
    herr_t H5Tcommit1(hid_t id, const char *name, type_id type);
    herr_t H5Tcommit2(hid_t id, const char *name, type_id type, plist_id lcpl, plist_id tcpl, plist_id tapl);
    herr_t H5Tcommit_anon(hid_t id, type_id type, plist_id tcpl, plist_id tapl);
    herr_t H5Tcommit_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, type_id type, plist_id lcpl, plist_id tcpl, plist_id tapl, set_id set);
    herr_t H5Trefresh(type_id id);

kind on_file like on_object
    let topic = ABOUT_FILE
    herr_t H5F{clear_elink_file_cache,format_convert,reset_mdc_hit_rate_stats,reset_page_buffering_stats,start_mdc_logging,start_swmr_write,stop_mdc_logging}(hid_t id);
    hid_t H5Fget_{access_plist,create_plist}(hid_t id);
    herr_t H5Fget_{dset_no_attrs_hint,eoa,fileno,filesize,info1,info2,intent,mdc_config,mdc_hit_rate,metadata_read_retry_info,mpi_atomicity}(hid_t id, void *answer);
    ssize_t H5Fget_file_image(hid_t id, void *answer, size_t buf_len);
    ssize_t H5Fget_free_sections(hid_t id, int type, size_t nsects, void *answer);
    int64_t H5Fget_freespace(hid_t id);
    herr_t H5Fget_mdc_image_info(hid_t id, void *image_addr, void *image_size);
    herr_t H5Fget_mdc_logging_status(hid_t id, void *is_enabled, void *is_currently_logging);
    herr_t H5Fget_mdc_size(hid_t id, void *max_size_ptr, void *min_clean_size_ptr, void *cur_size_ptr, void *cur_num_entries_ptr);
    ssize_t H5Fget_name(hid_t id, void *answer, size_t size);
    herr_t H5Fget_page_buffering_stats(hid_t id, void *accesses, void *hits, void *misses, void *evictions, void *bypasses);
    herr_t H5Fget_vfd_handle(hid_t id, plist_id fapl, void *answer);
    herr_t H5Fincrement_filesize(hid_t id, hsize_t increment);
    herr_t H5Fmount(hid_t id, const char *name, hid_t child, plist_id plist);
    herr_t H5Fset_dset_no_attrs_hint(hid_t id, hbool_t minimize);
    herr_t H5Fset_latest_format(hid_t id, hbool_t latest_format);
    herr_t H5Fset_libver_bounds(hid_t id, format_version low, format_version high);
    herr_t H5Fset_mdc_config(hid_t id, void *config_ptr);
    herr_t H5Fset_mpi_atomicity(hid_t id, hbool_t flag);
    herr_t H5Funmount(hid_t id, const char *name);

kind on_dataset like on_object
    let topic = ABOUT_DATASET
    herr_t H5D{debug,format_convert}(hid_t id);
    hid_t H5Dget_{access_plist,create_plist,space,type}(hid_t id);
    herr_t H5Dget_{chunk_index_type,space_status}(hid_t id, void *answer);
    herr_t H5Dget_chunk_info(hid_t id, space_id fspace, hsize_t chk_idx, void *offset, void *filter_mask, void *addr, void *size);
    herr_t H5Dget_chunk_info_by_coord(hid_t id, const hsize_t *offset, void *filter_mask, void *addr, void *size);
    herr_t H5Dget_chunk_storage_size(hid_t id, const hsize_t *offset, void *answer);
    herr_t H5Dget_num_chunks(hid_t id, space_id fspace, void *answer);
    haddr_t H5Dget_offset(hid_t id);
    hid_t H5Dget_space_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, set_id set);
    hsize_t H5Dget_storage_size(hid_t id);
    herr_t H5Dvlen_get_buf_size(hid_t id, type_id type, space_id space, void *answer);

kind on_group like on_object
    let topic = ABOUT_GROUP
    int H5Gget_comment(hid_t id, const char *name, size_t bufsize, void *answer);
    hid_t H5Gget_create_plist(hid_t id);
    herr_t H5Gget_{info,num_objs}(hid_t id, void *answer);
    herr_t H5Gget_info_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, void *answer, set_id set);
    herr_t H5Gget_info_by_idx(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, plist_id lapl);
    herr_t H5Gget_info_by_idx_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, plist_id lapl, set_id set);
    herr_t H5Gget_info_by_name(hid_t id, const char *name, void *answer, plist_id lapl);
    herr_t H5Gget_info_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, void *answer, plist_id lapl, set_id set);
    herr_t H5Gget_linkval(hid_t id, const char *name, size_t size, void *answer);
    herr_t H5Gget_objinfo(hid_t id, const char *name, hbool_t follow_link, void *answer);
    ssize_t H5Gget_objname_by_idx(hid_t id, hsize_t idx, void *answer, size_t size);
    int H5Gget_objtype_by_idx(hid_t id, hsize_t idx);
    herr_t H5Glink(hid_t id, link_kind type, const char *cur_name, const char *new_name);
    herr_t H5Glink2(hid_t source, const char *cur_name, link_kind type, hid_t destination, const char *new_name); \
        id = destination ? destination : source
    herr_t H5Gmove(hid_t id, const char *src_name, const char *dst_name);
    herr_t H5Gmove2(hid_t source, const char *src_name, hid_t destination, const char *dst_name); \
        id = destination ? destination : source
    herr_t H5Grefresh(hid_t id);
    herr_t H5Gset_comment(hid_t id, const char *name, const char *comment);
    herr_t H5Gunlink(hid_t id, const char *name);

kind on_link like on_object
    let topic = ABOUT_LINK
    herr_t H5L{copy,move}(hid_t source, const char *src_name, hid_t destination, const char *dst_name, plist_id lcpl, plist_id lapl); \
        id = destination ? destination : source
    herr_t H5Lcreate_external(const char *file_name, const char *obj_name, hid_t id, const char *link_name, plist_id lcpl, plist_id lapl);
    herr_t H5Lcreate_hard(hid_t source, const char *cur_name, hid_t destination, const char *dst_name, plist_id lcpl, plist_id lapl); \
        id = destination ? destination : source
    herr_t H5Lcreate_hard_async(const char *app_file, const char *app_func, unsigned app_line, hid_t source, const char *cur_name, hid_t destination, const char *new_name, plist_id lcpl, plist_id lapl, set_id set); \
        id = destination ? destination : source
    herr_t H5Lcreate_soft(const char *link_target, hid_t id, const char *link_name, plist_id lcpl, plist_id lapl);
    herr_t H5Lcreate_soft_async(const char *app_file, const char *app_func, unsigned app_line, const char *link_target, hid_t id, const char *link_name, plist_id lcpl, plist_id lapl, set_id set);
    herr_t H5Lcreate_ud(hid_t id, const char *link_name, link_kind link_type, void *udata, size_t udata_size, plist_id lcpl, plist_id lapl);
    herr_t H5Ldelete(hid_t id, const char *name, plist_id lapl);
    herr_t H5Ldelete_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, plist_id lapl, set_id set);
    herr_t H5Ldelete_by_idx(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id lapl);
    herr_t H5Ldelete_by_idx_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id lapl, set_id set);
    htri_t H5Lexists(hid_t id, const char *name, plist_id lapl);
    herr_t H5Lexists_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *name, void *exists, plist_id lapl, set_id set);
    herr_t H5Lget_info{,1,2}(hid_t id, const char *name, void *answer, plist_id lapl);
    herr_t H5Lget_info_by_idx{,1,2}(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, plist_id lapl);
    ssize_t H5Lget_name_by_idx(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, size_t size, plist_id lapl);
    herr_t H5Lget_val(hid_t id, const char *name, void *answer, size_t size, plist_id lapl);
    herr_t H5Lget_val_by_idx(hid_t id, const char *group_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, size_t size, plist_id lapl);
    herr_t H5Literate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, index_kind idx_type, iteration_order order, void *idx_p, void *op, void *op_data, set_id set);

kind on_attribute like on_object
    let topic = ABOUT_ATTRIBUTE
    herr_t H5Adelete(hid_t id, const char *attr_name);
    herr_t H5Adelete_by_idx(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, hsize_t n, plist_id lapl);
    herr_t H5Adelete_by_name(hid_t id, const char *obj_name, const char *attr_name, plist_id lapl);
    htri_t H5Aexists(hid_t id, const char *attr_name);
    herr_t H5Aexists_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *attr_name, void *exists, set_id set);
    htri_t H5Aexists_by_name(hid_t id, const char *obj_name, const char *attr_name, plist_id lapl);
    herr_t H5Aexists_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *obj_name, const char *attr_name, void *exists, plist_id lapl, set_id set);
    hid_t H5Aget_{create_plist,space,type}(hid_t id);
    herr_t H5Aget_info(hid_t id, void *answer);
    herr_t H5Aget_info_by_idx(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, plist_id lapl);
    herr_t H5Aget_info_by_name(hid_t id, const char *obj_name, const char *attr_name, void *answer, plist_id lapl);
    ssize_t H5Aget_name(hid_t id, size_t buf_size, void *answer);
    ssize_t H5Aget_name_by_idx(hid_t id, const char *obj_name, index_kind idx_type, iteration_order order, hsize_t n, void *answer, size_t size, plist_id lapl);
    int H5Aget_num_attrs(hid_t id);
    hsize_t H5Aget_storage_size(hid_t id);
    herr_t H5Arename(hid_t id, const char *old_name, const char *new_name);
    herr_t H5Arename_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *old_name, const char *new_name, set_id set);
    herr_t H5Arename_by_name(hid_t id, const char *obj_name, const char *old_attr_name, const char *new_attr_name, plist_id lapl);
    herr_t H5Arename_by_name_async(const char *app_file, const char *app_func, unsigned app_line, hid_t id, const char *obj_name, const char *old_attr_name, const char *new_attr_name, plist_id lapl, set_id set);

# ---- Calls that are about no file. They are traced, but neither counted nor timed.

kind unmeasured
    mode unmeasured

kind with_rank like unmeasured
    show consthsize_t* list = ACCEPTED_LIST(@, rank)
    herr_t H5Pset_append_flush(plist_id plist, unsigned rank, const hsize_t *boundary, void *func, void *udata);
    herr_t H5Pset_chunk(plist_id plist, int rank, const hsize_t *dim);
    hid_t H5Screate_simple(int rank, const hsize_t *dims, const hsize_t *maxdims);
    hid_t H5Tarray_create1(type_id base, int rank, const hsize_t *dim, void *perm);
    hid_t H5Tarray_create2(type_id base, unsigned rank, const hsize_t *dim);

kind with_space like unmeasured
    show consthsize_t* list = ACCEPTED_LIST(@, hdf5_space_rank(hdf5, space))
    hid_t H5Scombine_hyperslab(space_id space, select_operation op, const hsize_t *start, const hsize_t *stride, const hsize_t *count, const hsize_t *block);
    herr_t H5Soffset_simple(space_id space, const hsize_t *offset);
    htri_t H5Sselect_intersect_block(space_id space, const hsize_t *start, const hsize_t *end);

kind select like with_space
    after hdf5_select(hdf5, space, -1, result >= 0 && op == H5S_SELECT_SET, (struct hyperslab){stride, count, block})
    herr_t H5Sselect_hyperslab(space_id space, select_operation op, const hsize_t *start, const hsize_t *stride, const hsize_t *count, const hsize_t *block);

kind select_in_list like with_rank
    after hdf5_select(hdf5, plist, (int)rank, result >= 0 && op == H5S_SELECT_SET, (struct hyperslab){stride, count, block})
    herr_t H5Pset_dataset_io_hyperslab_selection(plist_id plist, unsigned rank, select_operation op, const hsize_t *start, const hsize_t *stride, const hsize_t *count, const hsize_t *block);

kind reselect like with_space
    after hdf5_forget(hdf5, space)
    show  coord list = ACCEPTED_LIST(@, (int64_t)num_elem * hdf5_space_rank(hdf5, space))
    herr_t H5S{extent_copy,select_copy}(space_id space, space_id src);
    herr_t H5Smodify_select(space_id space, select_operation op, space_id space2);
    herr_t H5Sselect_adjust(space_id space, const hsize_t *offset);
    herr_t H5S{select_all,select_none,set_extent_none}(space_id space);
    herr_t H5Sselect_elements(space_id space, select_operation op, size_t num_elem, const hsize_t *coord);
    herr_t H5Sset_extent_simple(space_id space, int rank, const hsize_t *dims, const hsize_t *max);

kind discard like unmeasured
    after hdf5_forget(hdf5, closed)
    herr_t H5Pclose(plist_id closed);
    herr_t H5Sclose(space_id closed);

kind set_mode like unmeasured
    after hdf5_forget_mode(hdf5, plist)
    herr_t H5Pcopy_prop(plist_id plist, plist_id src, const char *name);
    herr_t H5Pset(plist_id plist, const char *name, void *value);
    herr_t H5Pset_dxpl_mpio(plist_id plist, transfer_mode xfer_mode);

kind add_reference like unmeasured
    after hdf5_add_reference(hdf5, id, result)
    int H5Iinc_ref(hid_t id);

kind in_memory like unmeasured
    herr_t H5Dfill(void *fill, type_id fill_type, void *buf, type_id buf_type, space_id space);
    herr_t H5Dgather(space_id src_space, void *src_buf, type_id type, size_t dst_buf_size, void *dst_buf, void *op, void *op_data);
    herr_t H5Diterate(void *buf, type_id type, space_id space, void *op, void *op_data);
    herr_t H5Dscatter(void *op, void *op_data, type_id type, space_id dst_space, void *dst_buf);
    herr_t H5Dvlen_reclaim(type_id type, space_id space, plist_id dxpl, void *buf);
    herr_t H5EScancel(set_id set, void *num_not_canceled, void *err_occurred);
    herr_t H5ESclose(set_id set);
    hid_t H5EScreate(void);
    herr_t H5ESfree_err_info(size_t num_err_info, void *err_info);
    herr_t H5ESget_{count,err_count,err_status,op_counter}(set_id set, void *answer);
    herr_t H5ESget_err_info(set_id set, size_t num_err_info, void *err_info, void *err_cleared);
    herr_t H5ESget_requests(set_id set, iteration_order order, void *connector_ids, void *requests, size_t array_len, void *count);
    herr_t H5ESinsert_request(set_id set, hid_t connector, void *request);
    herr_t H5ESregister_{complete_func,insert_func}(set_id set, void *func, void *ctx);
    herr_t H5Eappend_stack(stack_id dst_stack, stack_id src_stack, hbool_t close_source_stack);
    herr_t H5Eauto_is_v2(stack_id err_stack, void *is_stack);
    herr_t H5Eclear1(void);
    herr_t H5E{clear2,set_current_stack}(stack_id err_stack);
    herr_t H5Eclose_msg(hid_t err);
    herr_t H5E{close_stack,pause_stack,resume_stack}(stack_id stack);
    hid_t H5Ecreate_msg(hid_t cls, int msg_type, const char *msg);
    hid_t H5E{create_stack,get_current_stack}(void);
    herr_t H5E{get_auto1,set_auto1}(void *func, void *client_data);
    herr_t H5E{get_auto2,set_auto2}(stack_id estack, void *func, void *client_data);
    ssize_t H5Eget_class_name(hid_t class_id, void *answer, size_t size);
    void *H5Eget_major(hid_t maj);
    void *H5Eget_minor(hid_t min);
    ssize_t H5Eget_msg(hid_t msg_id, void *type, void *msg, size_t size);
    ssize_t H5Eget_num(stack_id error_stack);
    herr_t H5Eis_paused(stack_id stack, void *is_paused);
    herr_t H5Epop(stack_id err_stack, size_t count);
    herr_t H5Eprint1(void *stream);
    herr_t H5Eprint2(stack_id err_stack, void *stream);
    herr_t H5Epush1(const char *file, const char *func, unsigned line, hid_t maj, hid_t min, const char *str);
    hid_t H5Eregister_class(const char *cls_name, const char *lib_name, const char *version);
    herr_t H5Eunregister_class(hid_t class_id);
    herr_t H5Ewalk1(int direction, void *func, void *client_data);
    herr_t H5Ewalk2(stack_id err_stack, int direction, void *func, void *client_data);
    haddr_t H5FDalloc(void *file, int type, plist_id dxpl, hsize_t size);
    herr_t H5FD{close,unlock}(void *file);
    int H5FDcmp(void *f1, void *f2);
    herr_t H5FDctl(void *file, uint64_t op_code, uint64_t flags, void *input, void *output);
    herr_t H5FDdelete(const char *name, plist_id fapl);
    herr_t H5FDdriver_query(hid_t driver, void *flags);
    herr_t H5FD{flush,truncate}(void *file, plist_id dxpl, hbool_t closing);
    herr_t H5FDfree(void *file, int type, plist_id dxpl, haddr_t addr, hsize_t size);
    haddr_t H5FDget_{eoa,eof}(void *answer, int type);
    herr_t H5FDget_vfd_handle(void *file, plist_id fapl, void *file_handle);
    htri_t H5FDis_driver_registered_by_name(const char *driver_name);
    htri_t H5FDis_driver_registered_by_value(int driver_value);
    herr_t H5FDlock(void *file, hbool_t rw);
    herr_t H5FDonion_get_revision_count(const char *filename, plist_id fapl, void *revision_count);
    void *H5FDopen(const char *name, access_flags flags, plist_id fapl, haddr_t maxaddr);
    herr_t H5FDquery(void *f, void *flags);
    herr_t H5FD{read,write}(void *file, int type, plist_id dxpl, haddr_t addr, size_t size, void *buf);
    herr_t H5FD{read_from_selection,write_from_selection}(void *file, int type, plist_id dxpl, uint32_t count, void *mem_space_ids, void *file_space_ids, void *offsets, void *element_sizes, void *bufs);
    herr_t H5FD{read_selection,read_vector_from_selection,write_selection,write_vector_from_selection}(void *file, int type, plist_id dxpl, uint32_t count, void *mem_spaces, void *file_spaces, void *offsets, void *element_sizes, void *bufs);
    herr_t H5FD{read_vector,write_vector}(void *file, plist_id dxpl, uint32_t count, void *types, void *addrs, void *sizes, void *bufs);
    hid_t H5FDregister(void *cls);
    herr_t H5FDset_eoa(void *file, int type, haddr_t eoa);
    herr_t H5FDunregister(hid_t driver);
    ssize_t H5Fget_obj_count(hid_t file, unsigned types);
    ssize_t H5Fget_obj_ids(hid_t file, unsigned types, size_t max_objs, void *answer);
    herr_t H5Iclear_type(id_kind type, hbool_t force);
    int H5I{dec_type_ref,get_type_ref,inc_type_ref}(id_kind type);
    herr_t H5Idestroy_type(id_kind type);
    ssize_t H5Iget_name(hid_t id, void *answer, size_t size);
    int H5Iget_ref(hid_t id);
    id_kind H5Iget_type(hid_t id);
    htri_t H5Iis_valid(hid_t id);
    herr_t H5Iiterate(id_kind type, void *op, void *op_data);
    herr_t H5Inmembers(id_kind type, void *num_members);
    void *H5I{object_verify,remove_verify}(hid_t id, id_kind type);
    hid_t H5Iregister(id_kind type, void *object);
    hid_t H5Iregister_future(id_kind type, void *object, void *realize_cb, void *discard_cb);
    id_kind H5Iregister_type{,1}(size_t hash_size, unsigned reserved, void *free_func);
    id_kind H5Iregister_type2(unsigned reserved, void *free_func);
    void *H5Isearch(id_kind type, void *func, void *key);
    htri_t H5Itype_exists(id_kind type);
    htri_t H5Lis_registered(link_kind id);
    herr_t H5Lregister(void *cls);
    herr_t H5Lunpack_elink_val(void *ext_linkval, size_t link_size, void *flags, void *filename, void *obj_path);
    herr_t H5Lunregister(link_kind id);
    herr_t H5Otoken_cmp(hid_t loc, void *token1, void *token2, void *cmp_value);
    herr_t H5Otoken_from_str(hid_t loc, const char *token_str, void *token);
    herr_t H5Otoken_to_str(hid_t loc, void *token, void *token_str);
    herr_t H5PL{append,prepend}(const char *search_path);
    ssize_t H5PLget(unsigned index, void *path_buf, size_t buf_size);
    herr_t H5PLget_loading_state(void *answer);
    herr_t H5PL{insert,replace}(const char *search_path, unsigned index);
    herr_t H5PLremove(unsigned index);
    herr_t H5PLset_loading_state(unsigned plugin_control_mask);
    herr_t H5PLsize(void *num_paths);
    herr_t H5Padd_merge_committed_dtype_path(plist_id plist, const char *path);
    htri_t H5Pall_filters_avail(plist_id plist);
    herr_t H5P{close_class,free_merge_committed_dtype_paths,set_fapl_sec2,set_fapl_stdio,set_fletcher32,set_nbit,set_shuffle}(plist_id plist);
    hid_t H5P{copy,get_class,get_class_parent,get_driver,get_elink_fapl}(plist_id plist);
    hid_t H5Pcreate(plist_id cls);
    hid_t H5Pcreate_class(plist_id parent, const char *name, void *create, void *create_data, void *copier, void *copy_data, void *close, void *close_data);
    hid_t H5Pdecode(void *buf);
    herr_t H5Pencode{,1}(plist_id plist, void *buf, void *nalloc);
    herr_t H5Pencode2(plist_id plist, void *buf, void *nalloc, plist_id fapl);
    htri_t H5Pequal(plist_id id1, plist_id id2);
    htri_t H5Pexist(plist_id plist, const char *name);
    herr_t H5Pfill_value_defined(plist_id plist, void *status);
    herr_t H5Pget{,_size}(plist_id plist, const char *name, void *answer);
    herr_t H5Pget_{actual_selection_io_mode,all_coll_metadata_ops,alloc_time,attr_creation_order,char_encoding,chunk_opts,coll_metadata_write,copy_object}(plist_id plist, void *answer);
    herr_t H5Pget_{create_intermediate_group,dset_no_attrs_hint,dxpl_mpio,elink_acc_flags,elink_file_cache_size,evict_on_close,family_offset,fapl_hdfs}(plist_id plist, void *answer);
    herr_t H5Pget_{fapl_mirror,fapl_onion,fapl_ros3,fapl_splitter,fclose_degree,file_image_callbacks,file_space_page_size,fill_time,gc_references}(plist_id plist, void *answer);
    herr_t H5Pget_{hyper_vector_size,istore_k,link_creation_order,local_heap_size_hint,mdc_config,mdc_image_config,meta_block_size,metadata_read_attempts}(plist_id plist, void *answer);
    herr_t H5Pget_{modify_write_buf,mpio_actual_chunk_opt_mode,mpio_actual_io_mode,multi_type,nlinks,no_selection_io_cause,nprops,obj_track_times}(plist_id plist, void *answer);
    herr_t H5Pget_{relax_file_integrity_checks,selection_io,shared_mesg_nindexes,sieve_buf_size,small_data_block_size,userblock,virtual_count,virtual_printf_gap}(plist_id plist, void *answer);
    herr_t H5Pget_{virtual_spatial_tree,virtual_view,vol_cap_flags,vol_id,vol_info}(plist_id plist, void *answer);
    herr_t H5Pget_alignment(plist_id plist, void *threshold, void *alignment);
    herr_t H5Pget_append_flush(plist_id plist, unsigned dims, void *boundary, void *func, void *udata);
    herr_t H5Pget_{attr_phase_change,link_phase_change}(plist_id plist, void *max_compact, void *min_dense);
    herr_t H5Pget_btree_ratios(plist_id plist, void *left, void *middle, void *right);
    size_t H5Pget_buffer(plist_id plist, void *tconv, void *bkg);
    herr_t H5Pget_cache(plist_id plist, void *mdc_nelmts, void *rdcc_nslots, void *rdcc_nbytes, void *rdcc_w0);
    int H5Pget_chunk(plist_id plist, int max_ndims, void *answer);
    herr_t H5Pget_chunk_cache(plist_id plist, void *rdcc_nslots, void *rdcc_nbytes, void *rdcc_w0);
    void *H5Pget_{class_name,driver_info}(plist_id plist);
    herr_t H5Pget_core_write_tracking(plist_id plist, void *is_enabled, void *page_size);
    ssize_t H5Pget_{data_transform,efile_prefix,elink_prefix,virtual_prefix}(plist_id plist, void *answer, size_t size);
    ssize_t H5Pget_driver_config_str(plist_id plist, void *answer, size_t buf_size);
    int H5Pget_{edc_check,external_count,nfilters,preserve}(plist_id plist);
    herr_t H5P{get_elink_cb,get_mcdt_search_cb,set_elink_cb,set_filter_callback,set_mcdt_search_cb}(plist_id plist, void *func, void *op_data);
    herr_t H5Pget_est_link_info(plist_id plist, void *est_num_entries, void *est_name_len);
    herr_t H5Pget_external(plist_id plist, unsigned idx, size_t name_size, void *name, void *offset, void *size);
    herr_t H5Pget_fapl_core(plist_id plist, void *increment, void *backing_store);
    herr_t H5Pget_fapl_direct(plist_id plist, void *boundary, void *block_size, void *cbuf_size);
    herr_t H5Pget_fapl_family(plist_id plist, void *memb_size, void *memb_fapl_id);
    herr_t H5Pget_{fapl_mpio,mpi_params}(plist_id plist, void *comm, void *info);
    herr_t H5Pget_fapl_multi(plist_id plist, void *memb_map, void *memb_fapl, void *memb_name, void *memb_addr, void *relax);
    herr_t H5Pget_fapl_ros3_block_caching(plist_id plist, void *block_size, void *block_cache_size, void *lock_superblock);
    herr_t H5Pget_fapl_ros3_{endpoint,token}(plist_id plist, size_t size, void *answer);
    herr_t H5Pget_file_image(plist_id plist, void *buf_ptr_ptr, void *buf_len_ptr);
    herr_t H5Pget_file_locking(plist_id plist, void *use_file_locking, void *ignore_when_disabled);
    herr_t H5Pget_file_space(plist_id plist, void *strategy, void *threshold);
    herr_t H5Pget_file_space_strategy(plist_id plist, void *strategy, void *persist, void *threshold);
    herr_t H5Pget_fill_value(plist_id plist, type_id type, void *answer);
    filter_id H5Pget_filter1(plist_id plist, unsigned filter, void *flags, void *cd_nelmts, void *cd_values, size_t namelen, void *name);
    filter_id H5Pget_filter2(plist_id plist, unsigned idx, void *flags, void *cd_nelmts, void *cd_values, size_t namelen, void *name, void *filter_config);
    herr_t H5Pget_filter_by_id1(plist_id plist, filter_id id, void *flags, void *cd_nelmts, void *cd_values, size_t namelen, void *name);
    herr_t H5Pget_filter_by_id2(plist_id plist, filter_id kind, void *flags, void *cd_nelmts, void *cd_values, size_t namelen, void *name, void *filter_config);
    layout_kind H5Pget_layout(plist_id plist);
    herr_t H5Pget_libver_bounds(plist_id plist, void *low, void *high);
    herr_t H5Pget_map_iterate_hints(plist_id plist, void *key_prefetch_size, void *key_alloc_size);
    herr_t H5Pget_mdc_log_options(plist_id plist, void *is_enabled, void *location, void *location_size, void *start_on_access);
    herr_t H5Pget_mpio_no_collective_cause(plist_id plist, void *local_no_collective_cause, void *global_no_collective_cause);
    herr_t H5P{get_object_flush_cb,set_object_flush_cb}(plist_id plist, void *func, void *udata);
    herr_t H5Pget_page_buffer_size(plist_id plist, void *buf_size, void *min_meta_perc, void *min_raw_perc);
    herr_t H5Pget_shared_mesg_index(plist_id plist, unsigned index_num, void *mesg_type_flags, void *min_mesg_size);
    herr_t H5Pget_shared_mesg_phase_change(plist_id plist, void *max_list, void *min_btree);
    herr_t H5Pget_sizes(plist_id plist, void *sizeof_addr, void *sizeof_size);
    herr_t H5Pget_sym_k(plist_id plist, void *ik, void *lk);
    herr_t H5P{get_type_conv_cb,set_type_conv_cb}(plist_id plist, void *op, void *operate_data);
    herr_t H5Pget_version(plist_id plist, void *boot, void *freelist, void *stab, void *shhdr);
    ssize_t H5Pget_virtual_{dsetname,filename}(plist_id plist, size_t index, void *answer, size_t size);
    hid_t H5Pget_virtual_{srcspace,vspace}(plist_id plist, size_t index);
    herr_t H5P{get_vlen_mem_manager,set_vlen_mem_manager}(plist_id plist, void *alloc_func, void *alloc_info, void *free_func, void *free_info);
    herr_t H5Pinsert1(plist_id plist, const char *name, size_t size, void *value, void *prp_set, void *prp_get, void *prp_delete, void *prp_copy, void *prp_close);
    herr_t H5Pinsert2(plist_id plist, const char *name, size_t size, void *value, void *set, void *get, void *prp_del, void *copier, void *compare, void *close);
    htri_t H5Pisa_class(plist_id plist, plist_id pclass);
    int H5Piterate(plist_id id, void *idx, void *iter_func, void *iter_data);
    herr_t H5P{modify_filter,set_filter}(plist_id plist, filter_id filter, unsigned flags, size_t cd_nelmts, void *cd_values);
    herr_t H5Pregister1(plist_id cls, const char *name, size_t size, void *def_value, void *prp_create, void *prp_set, void *prp_get, void *prp_del, void *prp_copy, void *prp_close);
    herr_t H5Pregister2(plist_id cls, const char *name, size_t size, void *def_value, void *create, void *set, void *get, void *prp_del, void *copier, void *compare, void *close);
    herr_t H5Premove(plist_id plist, const char *name);
    herr_t H5Premove_filter(plist_id plist, filter_id filter);
    herr_t H5Pset_alignment(plist_id plist, hsize_t threshold, hsize_t alignment);
    herr_t H5Pset_{all_coll_metadata_ops,coll_metadata_write}(plist_id plist, hbool_t is_collective);
    herr_t H5Pset_alloc_time(plist_id plist, alloc_time kind);
    herr_t H5Pset_{attr_creation_order,link_creation_order}(plist_id plist, unsigned crt_order_flags);
    herr_t H5Pset_{attr_phase_change,link_phase_change}(plist_id plist, unsigned max_compact, unsigned min_dense);
    herr_t H5Pset_btree_ratios(plist_id plist, double left, double middle, double right);
    herr_t H5Pset_buffer(plist_id plist, size_t size, void *tconv, void *bkg);
    herr_t H5Pset_cache(plist_id plist, int mdc_nelmts, size_t rdcc_nslots, size_t rdcc_nbytes, double rdcc_w0);
    herr_t H5Pset_char_encoding(plist_id plist, character_set encoding);
    herr_t H5Pset_chunk_cache(plist_id plist, size_t rdcc_nslots, size_t rdcc_nbytes, double rdcc_w0);
    herr_t H5Pset_chunk_opts(plist_id plist, unsigned opts);
    herr_t H5Pset_copy_object(plist_id plist, unsigned copy_options);
    herr_t H5Pset_core_write_tracking(plist_id plist, hbool_t is_enabled, size_t page_size);
    herr_t H5Pset_create_intermediate_group(plist_id plist, unsigned crt_intmd);
    herr_t H5Pset_data_transform(plist_id plist, const char *expression);
    herr_t H5Pset_deflate(plist_id plist, unsigned level);
    herr_t H5Pset_driver(plist_id plist, hid_t driver, void *driver_info);
    herr_t H5Pset_driver_by_name(plist_id plist, const char *driver_name, void *driver_config);
    herr_t H5Pset_driver_by_value(plist_id plist, int driver_value, void *driver_config);
    herr_t H5Pset_dset_no_attrs_hint(plist_id plist, hbool_t minimize);
    herr_t H5Pset_dxpl_mpio_{chunk_opt,collective_opt}(plist_id plist, int opt_mode);
    herr_t H5Pset_dxpl_mpio_chunk_opt_num(plist_id plist, unsigned num_chunk_per_proc);
    herr_t H5Pset_dxpl_mpio_chunk_opt_ratio(plist_id plist, unsigned percent_num_proc_per_chunk);
    herr_t H5Pset_edc_check(plist_id plist, int check);
    herr_t H5Pset_{efile_prefix,elink_prefix,virtual_prefix}(plist_id plist, const char *prefix);
    herr_t H5Pset_elink_acc_flags(plist_id plist, access_flags flags);
    herr_t H5Pset_elink_fapl(plist_id plist, plist_id fapl);
    herr_t H5Pset_elink_file_cache_size(plist_id plist, unsigned efc_size);
    herr_t H5Pset_est_link_info(plist_id plist, unsigned est_num_entries, unsigned est_name_len);
    herr_t H5Pset_evict_on_close(plist_id plist, hbool_t evict_on_close);
    herr_t H5Pset_external(plist_id plist, const char *name, int64_t offset, hsize_t size);
    herr_t H5Pset_family_offset(plist_id plist, hsize_t offset);
    herr_t H5Pset_fapl_core(plist_id plist, size_t increment, hbool_t backing_store);
    herr_t H5Pset_fapl_direct(plist_id plist, size_t alignment, size_t block_size, size_t cbuf_size);
    herr_t H5Pset_fapl_family(plist_id plist, hsize_t memb_size, plist_id memb_fapl);
    herr_t H5Pset_fapl_{hdfs,mirror,onion,ros3}(plist_id plist, void *fa);
    herr_t H5Pset_fapl_log(plist_id plist, const char *logfile, uint64_t flags, size_t buf_size);
    herr_t H5Pset_{fapl_mpio,mpi_params}(plist_id plist, mpi_handle comm, mpi_handle info);
    herr_t H5Pset_fapl_multi(plist_id plist, void *memb_map, void *memb_fapl, void *memb_name, void *memb_addr, hbool_t relax);
    herr_t H5Pset_fapl_ros3_block_caching(plist_id plist, size_t block_size, size_t block_cache_size, hbool_t lock_superblock);
    herr_t H5Pset_fapl_ros3_endpoint(plist_id plist, const char *endpoint);
    herr_t H5Pset_fapl_ros3_token(plist_id plist, void *token);
    herr_t H5Pset_fapl_split(plist_id plist, const char *meta_ext, plist_id meta_plist, const char *raw_ext, plist_id raw_plist);
    herr_t H5Pset_{fapl_splitter,mdc_config,mdc_image_config}(plist_id plist, void *config_ptr);
    herr_t H5Pset_fclose_degree(plist_id plist, close_degree degree);
    herr_t H5Pset_file_image(plist_id plist, void *buf_ptr, size_t buf_len);
    herr_t H5Pset_file_image_callbacks(plist_id plist, void *callbacks_ptr);
    herr_t H5Pset_file_locking(plist_id plist, hbool_t use_file_locking, hbool_t ignore_when_disabled);
    herr_t H5Pset_file_space(plist_id plist, int strategy, hsize_t threshold);
    herr_t H5Pset_file_space_page_size(plist_id plist, hsize_t fsp_size);
    herr_t H5Pset_file_space_strategy(plist_id plist, int strategy, hbool_t persist, hsize_t threshold);
    herr_t H5Pset_fill_time(plist_id plist, fill_time kind);
    herr_t H5Pset_fill_value(plist_id plist, type_id type, void *value);
    herr_t H5Pset_gc_references(plist_id plist, unsigned gc_ref);
    herr_t H5Pset_{hyper_vector_size,sieve_buf_size}(plist_id plist, size_t size);
    herr_t H5Pset_istore_k(plist_id plist, unsigned ik);
    herr_t H5Pset_layout(plist_id plist, layout_kind layout);
    herr_t H5Pset_libver_bounds(plist_id plist, format_version low, format_version high);
    herr_t H5Pset_local_heap_size_hint(plist_id plist, size_t size_hint);
    herr_t H5Pset_map_iterate_hints(plist_id plist, size_t key_prefetch_size, size_t key_alloc_size);
    herr_t H5Pset_mdc_log_options(plist_id plist, hbool_t is_enabled, const char *location, hbool_t start_on_access);
    herr_t H5Pset_{meta_block_size,small_data_block_size,userblock}(plist_id plist, hsize_t size);
    herr_t H5Pset_metadata_read_attempts(plist_id plist, unsigned attempts);
    herr_t H5Pset_modify_write_buf(plist_id plist, hbool_t modify_write_buf);
    herr_t H5Pset_multi_type(plist_id plist, int type);
    herr_t H5Pset_nlinks(plist_id plist, size_t nlinks);
    herr_t H5Pset_obj_track_times(plist_id plist, hbool_t track_times);
    herr_t H5Pset_page_buffer_size(plist_id plist, size_t buf_size, unsigned min_meta_per, unsigned min_raw_per);
    herr_t H5Pset_preserve(plist_id plist, hbool_t status);
    herr_t H5Pset_relax_file_integrity_checks(plist_id plist, uint64_t flags);
    herr_t H5Pset_scaleoffset(plist_id plist, int scale_type, int scale_factor);
    herr_t H5Pset_selection_io(plist_id plist, int selection_io_mode);
    herr_t H5Pset_shared_mesg_index(plist_id plist, unsigned index_num, unsigned mesg_type_flags, unsigned min_mesg_size);
    herr_t H5Pset_shared_mesg_nindexes(plist_id plist, unsigned nindexes);
    herr_t H5Pset_shared_mesg_phase_change(plist_id plist, unsigned max_list, unsigned min_btree);
    herr_t H5Pset_sizes(plist_id plist, size_t sizeof_addr, size_t sizeof_size);
    herr_t H5Pset_sym_k(plist_id plist, unsigned ik, unsigned lk);
    herr_t H5Pset_szip(plist_id plist, unsigned options_mask, unsigned pixels_per_block);
    herr_t H5Pset_virtual(plist_id plist, space_id vspace, const char *src_file_name, const char *src_dset_name, space_id src_space);
    herr_t H5Pset_virtual_printf_gap(plist_id plist, hsize_t gap_size);
    herr_t H5Pset_virtual_spatial_tree(plist_id plist, hbool_t use_tree);
    herr_t H5Pset_virtual_view(plist_id plist, int view);
    herr_t H5Pset_vol(plist_id plist, hid_t new_vol, void *new_vol_info);
    herr_t H5Punregister(plist_id pclass, const char *name);
    herr_t H5Rcopy(void *src_ref_ptr, void *dst_ref_ptr);
    herr_t H5Rdestroy(void *ref_ptr);
    htri_t H5Requal(void *ref1_ptr, void *ref2_ptr);
    ssize_t H5Rget_{attr_name,file_name}(void *ref_ptr, void *name, size_t size);
    ssize_t H5Rget_obj_name(void *ref_ptr, plist_id rapl, void *name, size_t size);
    herr_t H5Rget_obj_type3(void *ref_ptr, plist_id rapl, void *obj_type);
    reference_kind H5Rget_type(void *answer);
    hid_t H5Ropen_region(void *ref_ptr, plist_id rapl, plist_id oapl);
    hid_t H5Ropen_region_async(const char *app_file, const char *app_func, unsigned app_line, void *ref_ptr, plist_id rapl, plist_id oapl, set_id set);
    hid_t H5Scombine_select(space_id space1, select_operation op, space_id space2);
    hid_t H5Scopy(space_id space);
    hid_t H5Screate(space_class type);
    hid_t H5Sdecode(void *buf);
    herr_t H5Sencode{,1}(space_id obj, void *buf, void *nalloc);
    herr_t H5Sencode2(space_id obj, void *buf, void *nalloc, plist_id fapl);
    htri_t H5S{extent_equal,select_shape_same}(space_id space1, space_id space2);
    htri_t H5Sget_regular_hyperslab(space_id spaceid, void *start, void *stride, void *count, void *block);
    herr_t H5Sget_select_bounds(space_id spaceid, void *start, void *end);
    int64_t H5Sget_select_{elem_npoints,hyper_nblocks,npoints}(space_id spaceid);
    herr_t H5Sget_select_elem_pointlist(space_id spaceid, hsize_t startpoint, hsize_t numpoints, void *answer);
    herr_t H5Sget_select_hyper_blocklist(space_id spaceid, hsize_t startblock, hsize_t numblocks, void *answer);
    selection_kind H5Sget_select_type(space_id spaceid);
    int H5Sget_simple_extent_dims(space_id space, void *dims, void *maxdims);
    int H5Sget_simple_extent_ndims(space_id space);
    int64_t H5Sget_simple_extent_npoints(space_id space);
    space_class H5Sget_simple_extent_type(space_id space);
    htri_t H5S{is_regular_hyperslab,select_valid}(space_id spaceid);
    htri_t H5Sis_simple(space_id space);
    herr_t H5Ssel_iter_close(hid_t sel_iter);
    hid_t H5Ssel_iter_create(space_id spaceid, size_t elmt_size, unsigned flags);
    herr_t H5Ssel_iter_get_seq_list(hid_t sel_iter, size_t maxseq, size_t maxelmts, void *nseq, void *nelmts, void *off, void *len);
    herr_t H5Ssel_iter_reset(hid_t sel_iter, space_id space);
    hid_t H5Sselect_project_intersection(space_id src_space, space_id dst_space, space_id src_intersect_space);
    herr_t H5TSmutex_acquire(unsigned lock_count, void *acquired);
    herr_t H5TSmutex_get_attempt_count(void *count);
    herr_t H5TSmutex_release(void *lock_count);
    htri_t H5T{committed,is_variable_str}(type_id type);
    htri_t H5Tcompiler_conv(type_id src, type_id dst);
    hid_t H5Tcomplex_create(type_id base_type);
    herr_t H5Tconvert(type_id src, type_id dst, size_t nelmts, void *buf, void *background, plist_id plist);
    hid_t H5T{copy,get_create_plist,get_super}(type_id type);
    hid_t H5Tcreate(type_class type, size_t size);
    hid_t H5Tdecode{,1}(void *buf);
    hid_t H5Tdecode2(void *buf, size_t buf_size);
    htri_t H5Tdetect_class(type_id type, type_class cls);
    herr_t H5Tencode(type_id obj, void *buf, void *nalloc);
    hid_t H5T{enum_create,vlen_create}(type_id base);
    herr_t H5Tenum_{insert,valueof}(type_id type, const char *name, void *value);
    herr_t H5Tenum_nameof(type_id type, void *value, void *name, size_t size);
    htri_t H5Tequal(type_id type1, type_id type2);
    void *H5Tfind(type_id src, type_id dst, void *pcdata);
    int H5Tget_array_dims1(type_id type, void *dims, void *perm);
    int H5Tget_array_dims2(type_id type, void *answer);
    int H5Tget_{array_ndims,inpad,nmembers,norm,offset,sign}(type_id type);
    type_class H5Tget_class(type_id type);
    character_set H5Tget_cset(type_id type);
    size_t H5Tget_{ebias,precision,size}(type_id type);
    herr_t H5Tget_fields(type_id type, void *spos, void *epos, void *esize, void *mpos, void *msize);
    type_class H5Tget_member_class(type_id type, unsigned membno);
    int H5Tget_member_index(type_id type, const char *name);
    void *H5Tget_member_name(type_id type, unsigned membno);
    size_t H5Tget_member_offset(type_id type, unsigned membno);
    hid_t H5Tget_member_type(type_id type, unsigned membno);
    herr_t H5Tget_member_value(type_id type, unsigned membno, void *answer);
    hid_t H5Tget_native_type(type_id type, int direction);
    byte_order H5Tget_order(type_id type);
    herr_t H5Tget_pad(type_id type, void *lsb, void *msb);
    string_padding H5Tget_strpad(type_id type);
    void *H5Tget_tag(type_id type);
    herr_t H5Tinsert(type_id parent, const char *name, size_t offset, type_id member);
    herr_t H5T{lock,pack}(type_id type);
    herr_t H5Treclaim(type_id type, space_id space, plist_id plist, void *buf);
    herr_t H5T{register,unregister}(int pers, const char *name, type_id src, type_id dst, void *func);
    herr_t H5Tset_cset(type_id type, character_set cset);
    herr_t H5Tset_ebias(type_id type, size_t ebias);
    herr_t H5Tset_fields(type_id type, size_t spos, size_t epos, size_t esize, size_t mpos, size_t msize);
    herr_t H5Tset_inpad(type_id type, int pad);
    herr_t H5Tset_norm(type_id type, int norm);
    herr_t H5Tset_offset(type_id type, size_t offset);
    herr_t H5Tset_order(type_id type, byte_order order);
    herr_t H5Tset_pad(type_id type, int lsb, int msb);
    herr_t H5Tset_precision(type_id type, size_t prec);
    herr_t H5Tset_sign(type_id type, int sign);
    herr_t H5Tset_size(type_id type, size_t size);
    herr_t H5Tset_strpad(type_id type, string_padding strpad);
    herr_t H5Tset_tag(type_id type, const char *tag);
    herr_t H5VLattr_optional_op(const char *app_file, const char *app_func, unsigned app_line, hid_t attr, void *args, plist_id dxpl, set_id set);
    herr_t H5VL{close,terminate,unregister_connector}(hid_t connector);
    herr_t H5VL{close_lib_context,open_lib_context}(void *context);
    herr_t H5VLcmp_connector_cls(void *cmp, hid_t connector_id1, hid_t connector_id2);
    herr_t H5VLcmp_connector_info(void *cmp, hid_t connector, void *info1, void *info2);
    herr_t H5VLconnector_info_to_str(void *info, hid_t connector, void *str);
    herr_t H5VLconnector_str_to_info(const char *str, hid_t connector, void *info);
    herr_t H5VLcopy_connector_info(hid_t connector, void *dst_vol_info, void *src_vol_info);
    herr_t H5VLdataset_optional_op(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset, void *args, plist_id dxpl, set_id set);
    herr_t H5VLdatatype_optional_op(const char *app_file, const char *app_func, unsigned app_line, type_id type, void *args, plist_id dxpl, set_id set);
    herr_t H5VLfile_optional_op(const char *app_file, const char *app_func, unsigned app_line, hid_t file, void *args, plist_id dxpl, set_id set);
    herr_t H5VL{find_opt_operation,register_opt_operation}(int subcls, const char *op_name, void *op_val);
    herr_t H5VL{finish_lib_state,reset_lib_state,start_lib_state}(void);
    herr_t H5VLfree_connector_info(hid_t connector, void *vol_info);
    herr_t H5VL{free_lib_state,restore_lib_state,retrieve_lib_state}(void *lib_state);
    herr_t H5VLfree_wrap_ctx(void *wrap_ctx, hid_t connector);
    herr_t H5VLget_{cap_flags,value}(hid_t connector, void *answer);
    hid_t H5VLget_connector_id(hid_t obj);
    hid_t H5VL{get_connector_id_by_name,peek_connector_id_by_name}(const char *name);
    hid_t H5VLget_connector_id_by_value(int connector_value);
    ssize_t H5VLget_connector_name(hid_t id, void *answer, size_t size);
    hid_t H5VLget_file_type(void *answer, hid_t connector, type_id dtype);
    void *H5VLget_object(void *answer, hid_t connector);
    herr_t H5VLget_wrap_ctx(void *obj, hid_t connector, void *wrap_ctx);
    herr_t H5VLgroup_optional_op(const char *app_file, const char *app_func, unsigned app_line, hid_t group, void *args, plist_id dxpl, set_id set);
    herr_t H5VLinitialize(hid_t connector, plist_id vipl);
    herr_t H5VLintrospect_get_cap_flags(void *info, hid_t connector, void *cap_flags);
    herr_t H5VLintrospect_get_conn_cls(void *obj, hid_t connector, int lvl, void *conn_cls);
    herr_t H5VLintrospect_opt_query(void *obj, hid_t connector, int subcls, int opt_type, void *flags);
    htri_t H5VLis_connector_registered_by_name(const char *name);
    htri_t H5VLis_connector_registered_by_value(int connector_value);
    herr_t H5VL{link_optional_op,object_optional_op}(const char *app_file, const char *app_func, unsigned app_line, hid_t loc, const char *name, plist_id lapl, void *args, plist_id dxpl, set_id set);
    herr_t H5VLnative_addr_to_token(hid_t loc, haddr_t addr, void *token);
    herr_t H5VLnative_token_to_addr(hid_t loc, object_token token, void *addr);
    void *H5VLobject(hid_t obj);
    herr_t H5VLobject_is_native(hid_t obj, void *is_native);
    hid_t H5VLpeek_connector_id_by_value(int value);
    herr_t H5VLquery_optional(hid_t obj, int subcls, int opt_type, void *flags);
    hid_t H5VLregister_connector(void *cls, plist_id vipl);
    hid_t H5VLregister_connector_by_name(const char *connector_name, plist_id vipl);
    hid_t H5VLregister_connector_by_value(int connector_value, plist_id vipl);
    herr_t H5VLrequest_optional_op(void *req, hid_t connector, void *args);
    herr_t H5VLtoken_cmp(void *obj, hid_t connector, void *token1, void *token2, void *cmp_value);
    herr_t H5VLtoken_from_str(void *obj, id_kind obj_type, hid_t connector, const char *token_str, void *token);
    herr_t H5VLtoken_to_str(void *obj, id_kind obj_type, hid_t connector, void *token, void *token_str);
    herr_t H5VLunregister_opt_operation(int subcls, const char *op_name);
    void *H5VLunwrap_object(void *obj, hid_t connector);
    void *H5VLwrap_object(void *obj, id_kind obj_type, hid_t connector, void *wrap_ctx);
    hid_t H5VLwrap_register(void *obj, id_kind type);
    htri_t H5Zfilter_avail(filter_id id);
    herr_t H5Zget_filter_info(filter_id filter, void *answer);
    herr_t H5Zregister(void *cls);
    herr_t H5Zunregister(filter_id id);
    void *H5allocate_memory(size_t size, hbool_t clear);
    herr_t H5atclose(void *func, void *ctx);
    herr_t H5{dont_atexit,garbage_collect}(void);
    herr_t H5free_memory(void *mem);
    herr_t H5get_alloc_stats(void *answer);
    herr_t H5get_free_list_sizes(void *reg_size, void *arr_size, void *blk_size, void *fac_size);
    herr_t H5is_library_terminating(void *is_terminating);
    void *H5resize_memory(void *mem, size_t size);
    herr_t H5set_free_list_limits(int reg_global_lim, int reg_list_lim, int arr_global_lim, int arr_list_lim, int blk_global_lim, int blk_list_lim);
