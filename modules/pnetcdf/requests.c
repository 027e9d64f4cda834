/* Non-blocking calls. Posting one only notes it; the wait does the I/O. So the bytes count when
 * the wait ends, and its time is divided among the variables that it served. */
#include <stdlib.h>

#include "modules/netcdf/queries.h"
#include "modules/pnetcdf/pnetcdf.h"
#include "runtime/transfer.h"

enum { FIRST_ROOM = 16 };

static bool add_request(struct cdf_file *file, const struct cdf_request *request)
{
    if (file->request_count == file->request_room) {
        size_t room = max_u64(FIRST_ROOM, 2 * file->request_room);
        struct cdf_request *requests = realloc(file->requests, room * sizeof *requests);
        if (!requests)
            return false;
        file->requests = requests;
        file->request_room = room;
    }
    file->requests[file->request_count++] = *request;
    return true;
}

/* The library keeps no request for an empty access, and neither do we. */
int pnetcdf_post(struct call *call, struct library_copy *copy, int ncid, int varid,
                 const struct cdf_access *access, const int *id)
{
    struct cdf_variable *variable = cdf_begin_access(call, copy, ncid, varid);
    if (!variable || !cdf_has_transferred(call))
        return variable ? variable->rank : 0;
    struct cdf_request request = {variable, .id = id ? *id : NC_REQ_NULL,
                                  .direction = (uint8_t)access->direction};
    cdf_count_access(call, variable, access, &request.shape);
    if (!request.shape.bytes || (id && *id == NC_REQ_NULL) ||
        !add_request(variable->file, &request))
        cdf_count_bytes(call, access->direction, &request.shape);
    else if (!call->error)
        transfer_count_time(call, access->direction);
    return variable->rank;
}

/* Programs mostly list requests in the order of posting, so each search goes on from the last. */
static void choose_by_id(struct cdf_file *file, const int *ids, int number)
{
    size_t at = 0, count = file->request_count;
    for (int i = 0; i < number; i++) {
        for (size_t tried = 0; ids[i] != NC_REQ_NULL && tried < count; tried++) {
            struct cdf_request *request = &file->requests[at];
            at = at + 1 < count ? at + 1 : 0;
            if (request->id == ids[i] && !request->is_chosen) {
                request->is_chosen = true;
                break;
            }
        }
    }
}

void pnetcdf_before_wait(const struct call *call, const struct library_copy *copy, int ncid,
                         struct pnetcdf_wait *wait, int number, const int *ids)
{
    struct cdf_file *file = wait->file = cdf_known_file(call->layer, copy, ncid);
    if (ids && number > 0)
        memcpy(wait->ids, ids, min_u64((size_t)number, MAX_LIST_ITEMS) * sizeof *ids);
    for (size_t i = 0; file && i < file->request_count; i++) {
        int whole_kind = file->requests[i].direction == READING ? NC_GET_REQ_ALL : NC_PUT_REQ_ALL;
        file->requests[i].is_chosen = number == NC_REQ_ALL || number == whole_kind;
    }
    if (file && ids)
        choose_by_id(file, ids, number);
}

/* The library ends every request if it is given as many as it has, whatever their ids. After an
 * error it may have ended none. */
static void correct_choice(const struct call *call, struct cdf_file *file)
{
    int left = file->request_count ? cdf_ask_request_count(file) : -1;
    bool has_ended_none = call->error && left >= 0 && (size_t)left >= file->request_count;
    for (size_t i = 0; (!left || has_ended_none) && i < file->request_count; i++)
        file->requests[i].is_chosen = !left;
}

static void complete(struct cdf_division *division, const struct cdf_request *request)
{
    struct call part;
    cdf_take_part(division, request->variable, request->direction, request->shape.bytes, &part);
    cdf_styles_of(part.target, request->direction)->wait_time += call_duration(&part);
    cdf_end_part(&part, request->direction, &request->shape);
}

static void end_chosen(struct cdf_division *division, struct cdf_file *file, bool have_completed)
{
    size_t kept = 0;
    correct_choice(division->call, file);
    for (const struct cdf_request *request = file->requests;
         request != file->requests + file->request_count; request++)
        division->bytes[request->direction] += request->is_chosen ? request->shape.bytes : 0;
    for (size_t i = 0; i < file->request_count; i++) {
        const struct cdf_request *request = &file->requests[i];
        if (!request->is_chosen)
            file->requests[kept++] = *request;
        else if (have_completed)
            complete(division, request);
        else
            cdf_abandon(division->call, request);
    }
    file->request_count = kept;
}

void pnetcdf_wait(struct call *call, const struct pnetcdf_wait *wait, enum cdf_style style)
{
    struct cdf_division division = {.call = call};
    cdf_on_file(call, wait->file);
    struct cdf_waits *waits = cdf_waits_of(call->target);
    if (call->error)
        waits->failures++;
    else
        ++*(style == CDF_COLLECTIVE ? &waits->collective : &waits->independent);
    waits->first = waits->first ? waits->first : call->start;
    waits->last = call->end;
    waits->time += call_duration(call);
    if (wait->file)
        end_chosen(&division, wait->file, cdf_has_transferred(call));
    cdf_end_division(&division);
}

void pnetcdf_cancel(struct call *call, struct library_copy *copy, int ncid,
                    const struct pnetcdf_wait *wait)
{
    cdf_metadata(call, copy, ncid, CDF_OTHER);
    if (wait->file)
        end_chosen(&(struct cdf_division){.call = call}, wait->file, false);
}
