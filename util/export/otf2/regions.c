/* The export to OTF2: each slice is a region, with its records of I/O or MPI inside. */
#include <stdlib.h>

#include "reader/arguments.h"
#include "util/export/otf2/files.h"
#include "util/export/otf2/mpi.h"

struct region {
    enum file_action file_action;
    struct mpi_function mpi;
};

struct call {
    struct slice slice;
    OTF2_RegionRef region;
    int32_t error;
    struct file_call file;
    struct mpi_call mpi;
};

struct otf2 {
    struct archive archive;
    struct file_records files;
    struct event_names region_keys; /* see titles_add */
    struct buffer regions;
    struct event_names parameters;
    uint64_t end_ns;
    struct mpi_records mpi;
};

static OTF2_RegionRole role_of(const struct region *region, const struct event *event)
{
    if (event->function->layer == LAYER_MPI)
        return region->mpi.role;
    if (event->function->layer == LAYER_USER)
        return OTF2_REGION_ROLE_CODE;
    bool has_data = event->movement || region->file_action == FILE_FLUSH ||
                    strstr(event->function->name, "read") || strstr(event->function->name, "write");
    return has_data && !strstr(event->function->name, "readdir")
               ? OTF2_REGION_ROLE_FILE_IO
               : OTF2_REGION_ROLE_FILE_IO_METADATA;
}

static void define_region(struct otf2 *otf2, OTF2_RegionRef id, const struct event *event)
{
    enum layer layer = event->function->layer;
    struct archive *archive = &otf2->archive;
    struct region *region = array_add(&otf2->regions, sizeof *region);
    if (layer == LAYER_MPI)
        region->mpi = mpi_function_of(event->function->name);
    else if (layer != LAYER_USER)
        region->file_action = file_action_of(event->function->name);
    OTF2_Paradigm paradigm = layer == LAYER_USER                          ? OTF2_PARADIGM_USER
                             : layer == LAYER_MPI || layer == LAYER_MPIIO ? OTF2_PARADIGM_MPI
                                                                          : OTF2_PARADIGM_NONE;
    OTF2_StringRef name = archive_string(archive, event_title(event));
    OTF2_GlobalDefWriter_WriteRegion(archive->definitions, id, name, name, archive->empty,
                                     role_of(region, event), paradigm, OTF2_REGION_FLAG_NONE,
                                     archive_string(archive, layers[layer].title), 0, 0);
}

static OTF2_RegionRef region_of(struct otf2 *otf2, const struct event *event)
{
    size_t id = titles_add(&otf2->region_keys, event->function->layer, event_title(event));
    if (id == otf2->regions.size / sizeof(struct region))
        define_region(otf2, (OTF2_RegionRef)id, event);
    return (OTF2_RegionRef)id;
}

static OTF2_ParameterRef parameter_of(struct otf2 *otf2, const char *name, OTF2_ParameterType type)
{
    size_t known = event_names_count(&otf2->parameters);
    OTF2_ParameterRef id = (OTF2_ParameterRef)event_names_add(&otf2->parameters, name);
    if (id == known)
        OTF2_GlobalDefWriter_WriteParameter(otf2->archive.definitions, id,
                                            archive_string(&otf2->archive, name), type);
    return id;
}

static void annotate(struct otf2 *otf2, const struct slice *slice, const struct event *event,
                     OTF2_EvtWriter *out)
{
    const char *text = event_text_named(event, "text");
    if (text && *text) {
        OTF2_ParameterRef parameter = parameter_of(otf2, "text", OTF2_PARAMETER_TYPE_STRING);
        OTF2_EvtWriter_ParameterString(out, NULL, slice->start_ns, parameter,
                                       archive_string(&otf2->archive, text));
    } else if (slice->annotation >= ANNOTATION_DATA && slice->annotation <= ANNOTATION_PHASE) {
        OTF2_EvtWriter_ParameterInt(
            out, NULL, slice->start_ns,
            parameter_of(otf2, event->function->name, OTF2_PARAMETER_TYPE_INT64),
            annotation_value(event));
    }
}

static void enter(void *context, struct lane *lane, struct slice *slice, const struct event *event)
{
    struct otf2 *otf2 = context;
    struct call *call = (struct call *)slice;
    const struct call *caller = (const struct call *)lane_top(lane);
    OTF2_EvtWriter *out = ((struct location *)lane)->events;
    call->region = region_of(otf2, event);
    call->error = event->error;
    const struct region *region = (const struct region *)otf2->regions.data + call->region;
    OTF2_EvtWriter_Enter(out, NULL, slice->start_ns, call->region);
    call->file.action = region->file_action;
    if (slice->layer == LAYER_USER)
        annotate(otf2, slice, event, out);
    else if (slice->layer == LAYER_MPI)
        mpi_call_enter(&otf2->mpi, &call->mpi, &region->mpi, event, out, slice->start_ns);
    else
        file_call_enter(&otf2->files, &call->file, caller ? &caller->file : NULL, event, out,
                        slice->start_ns);
}

static void leave(void *context, struct lane *lane, struct slice *slice)
{
    struct otf2 *otf2 = context;
    const struct call *call = (const struct call *)slice;
    OTF2_EvtWriter *out = ((struct location *)lane)->events;
    file_call_leave(&call->file, out, slice->end_ns);
    mpi_call_leave(&call->mpi, out, slice->end_ns);
    if (call->error)
        OTF2_AttributeList_AddInt32(otf2->archive.attributes, ATTRIBUTE_ERROR, call->error);
    OTF2_EvtWriter_Leave(out, call->error ? otf2->archive.attributes : NULL, slice->end_ns,
                         call->region);
    otf2->end_ns = max_u64(otf2->end_ns, slice->end_ns);
}

/* A communicator's members must have locations, also those that the export leaves out. */
static void begin_rank(void *context, const struct event *first)
{
    struct otf2 *otf2 = context;
    archive_skip_ranks(&otf2->archive,
                       min_u64(otf2->mpi.communicators.ranks, (uint64_t)first->rank));
    archive_add_rank(&otf2->archive, first->rank, first->decoder->host);
}

static void end_rank(void *otf2)
{
    file_records_end_rank(&((struct otf2 *)otf2)->files);
}

static void open_lane(void *otf2, struct lane *lane)
{
    location_open(&((struct otf2 *)otf2)->archive, (struct location *)lane);
}

static void close_lane(void *otf2, struct lane *lane)
{
    location_close(&((struct otf2 *)otf2)->archive, (struct location *)lane, lane_name(lane));
}

static bool write_otf2(const struct export *export)
{
    static const struct walker walker = {sizeof(struct location),  sizeof(struct call),
                                         .begin_rank = begin_rank, .end_rank = end_rank,
                                         .open_lane = open_lane,   .close_lane = close_lane,
                                         .enter = enter,           .leave = leave};
    struct otf2 *otf2 = needed(calloc(1, sizeof *otf2));
    struct communicators *communicators = &otf2->mpi.communicators;
    communicators_find(communicators, export);
    archive_open(&otf2->archive, export, communicators->ranks);
    file_records_start(&otf2->files, &otf2->archive);
    OTF2_GlobalDefWriter_WriteParadigm(otf2->archive.definitions, OTF2_PARADIGM_MPI,
                                       archive_string(&otf2->archive, "MPI"),
                                       OTF2_PARADIGM_CLASS_PROCESS);
    walk_trace(export, &walker, otf2);
    /* Readers refuse an archive that has no location. */
    archive_skip_ranks(&otf2->archive, max_u64(communicators->ranks, 1));
    communicators_define(communicators, &otf2->archive);
    archive_close(&otf2->archive, export, otf2->end_ns);
    communicators_free(communicators);
    file_records_free(&otf2->files);
    event_names_free(&otf2->region_keys);
    event_names_free(&otf2->parameters);
    buffer_free(&otf2->regions);
    free(otf2);
    return true;
}

static const char *anchor_name(const struct job *job)
{
    (void)job;
    return ARCHIVE_NAME ".otf2";
}

const struct export_format otf2_format = {
    .write = write_otf2, .needs_trace = true, .main_file = anchor_name};
