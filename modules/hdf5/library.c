#include "modules/hdf5/library.h"

#include "modules/hdf5/constants.h"

enum { SALT_SHIFT = 40 }; /* an identifier is a serial number, with its kind in the top byte */

static uint64_t new_salt(void)
{
    static uint64_t salts;
    return __atomic_fetch_add(&salts, 1, __ATOMIC_RELAXED) << SALT_SHIFT;
}

void hdf5_fill(void *data, const struct library_copy *copy)
{
    struct hdf5 *hdf5 = data;
    unsigned missing = 0;
#define FIND(result, name, ...) hdf5->name = library_symbol(copy, #name);
#define REQUIRE(result, name, ...) missing += !hdf5->name;
    HDF5_QUERIES(FIND)
    HDF5_OPTIONAL_QUERIES(FIND)
    HDF5_QUERIES(REQUIRE)
    /* Before 1.10, which brought H5Dflush, an identifier was an int. */
    hdf5->is_supported = !missing && library_symbol(copy, "H5Dflush");
    hdf5->salt = new_salt();
    hdf5_find_predefined(hdf5, copy);
}

void hdf5_restart(struct hdf5 *hdf5)
{
    hdf5->salt = new_salt();
    memset(hdf5->memos, 0, sizeof hdf5->memos);
}

static void set_printer(const struct asking *asking, void *printer, void *data)
{
    if (asking->is_version_2)
        asking->hdf5->H5Eset_auto2(H5E_DEFAULT, printer, data);
    else
        asking->hdf5->H5Eset_auto1(printer, data);
}

/* Asking for the printer with the other version's function is itself an error. */
struct asking asking_begin(const struct hdf5 *hdf5, const struct call *call)
{
    struct asking asking = {hdf5, call->target.thread, .is_version_2 = true};
    thread_end_update(asking.thread);
    if (hdf5->H5Eget_auto1 && hdf5->H5Eset_auto1)
        hdf5->H5Eauto_is_v2(H5E_DEFAULT, &asking.is_version_2);
    if (asking.is_version_2)
        hdf5->H5Eget_auto2(H5E_DEFAULT, &asking.printer, &asking.printer_data);
    else
        hdf5->H5Eget_auto1(&asking.printer, &asking.printer_data);
    if (asking.printer)
        set_printer(&asking, NULL, NULL);
    return asking;
}

void asking_end(const struct asking *asking)
{
    asking->hdf5->H5Eclear2(H5E_DEFAULT);
    if (asking->printer)
        set_printer(asking, asking->printer, asking->printer_data);
    thread_begin_update(asking->thread);
}
