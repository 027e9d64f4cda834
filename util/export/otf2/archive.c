#include "util/export/otf2/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/text.h"
#include "reader/gaps.h"
#include "util/base/memory.h"
#include "util/output/destination.h"

enum { BYTES_A_MEMBER = 10 };

static OTF2_ErrorCode on_error(void *context, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)context, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (code > OTF2_SUCCESS)
        destination_give_up(OTF2_Error_GetDescription(code));
    return code;
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *writer, bool is_final)
{
    (void)context, (void)type, (void)location, (void)writer, (void)is_final;
    return OTF2_FLUSH;
}

/* Left alone, each writer collects 128 MiB. Refusing it a second chunk makes it flush. */
static void *give_one_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location,
                            void **chunk, uint64_t size)
{
    (void)context, (void)type, (void)location;
    return *chunk ? NULL : (*chunk = needed(malloc(size)));
}

static void free_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
                       bool is_final)
{
    (void)context, (void)type, (void)location, (void)is_final;
    free(*chunk);
    *chunk = NULL;
}

static const char *escaped(struct archive *archive, const char *text)
{
    archive->text.size = 0;
    text_append_escaped(&archive->text, text);
    return buffer_text(&archive->text);
}

OTF2_StringRef archive_string(struct archive *archive, const char *text)
{
    OTF2_GlobalDefWriter_WriteString(archive->definitions, archive->strings,
                                     escaped(archive, text));
    return archive->strings++;
}

static void define_node(struct archive *archive, OTF2_SystemTreeNodeRef node, const char *name)
{
    bool is_machine = node == MACHINE_NODE;
    OTF2_StringRef name_string = archive_string(archive, name);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(
        archive->definitions, node, name_string,
        archive_string(archive, is_machine ? "machine" : "node"),
        is_machine ? OTF2_UNDEFINED_SYSTEM_TREE_NODE : MACHINE_NODE);
    OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(
        archive->definitions, node,
        is_machine ? OTF2_SYSTEM_TREE_DOMAIN_MACHINE : OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
}

/* Each thread of a rank that is alive may have a file open. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (!getrlimit(RLIMIT_NOFILE, &limit))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

void archive_open(struct archive *archive, const struct export *export, uint64_t ranks)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {give_one_chunk, free_chunk};
    allow_many_files();
    OTF2_Error_RegisterCallback(on_error, NULL);
    archive->files = needed(OTF2_Archive_Open(
        export->directory, ARCHIVE_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
        min_u64(OTF2_CHUNK_SIZE_MIN + BYTES_A_MEMBER * ranks, OTF2_CHUNK_SIZE_MAX),
        OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
    OTF2_Archive_SetFlushCallbacks(archive->files, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(archive->files, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive->files);
    OTF2_Archive_SetCreator(archive->files, PACKAGE_STRING);
    OTF2_Archive_OpenEvtFiles(archive->files);
    OTF2_Archive_OpenDefFiles(archive->files);
    archive->definitions = needed(OTF2_Archive_GetGlobalDefWriter(archive->files));
    archive->attributes = needed(OTF2_AttributeList_New());
    archive->rank = -1;
    archive->empty = archive_string(archive, "");
    define_node(archive, MACHINE_NODE, "machine");
    OTF2_GlobalDefWriter_WriteAttribute(archive->definitions, ATTRIBUTE_OFFSET,
                                        archive_string(archive, "Offset"), archive->empty,
                                        OTF2_TYPE_UINT64);
    OTF2_GlobalDefWriter_WriteAttribute(archive->definitions, ATTRIBUTE_ERROR,
                                        archive_string(archive, "Error"), archive->empty,
                                        OTF2_TYPE_INT32);
}

void archive_add_rank(struct archive *archive, int32_t rank, const char *host)
{
    char name[32];
    size_t known = event_names_count(&archive->hosts);
    size_t number = event_names_add(&archive->hosts, host);
    OTF2_SystemTreeNodeRef node = (OTF2_SystemTreeNodeRef)number + 1;
    if (number == known)
        define_node(archive, node, *host ? host : "unknown");
    snprintf(name, sizeof name, "rank %d", rank);
    OTF2_GlobalDefWriter_WriteLocationGroup(
        archive->definitions, archive->processes++, archive_string(archive, name),
        OTF2_LOCATION_GROUP_TYPE_PROCESS, node, OTF2_UNDEFINED_LOCATION_GROUP);
    archive->rank = rank;
    archive->rank_locations = 0;
}

void archive_skip_ranks(struct archive *archive, uint64_t limit)
{
    while ((uint64_t)((int64_t)archive->rank + 1) < limit) {
        struct location location = {0};
        archive_add_rank(archive, archive->rank + 1, "");
        location_open(archive, &location);
        location_close(archive, &location, "not in the trace");
    }
}

/* As in Score-P, a rank's first location has the rank's own number. */
void location_open(struct archive *archive, struct location *location)
{
    location->id = (uint64_t)archive->rank_locations++ << 32 | (uint32_t)archive->rank;
    location->events = needed(OTF2_Archive_GetEvtWriter(archive->files, location->id));
}

/* Readers expect a file of local definitions, even if it has none. */
void location_close(struct archive *archive, struct location *location, const char *name)
{
    uint64_t events = 0;
    OTF2_EvtWriter_GetNumberOfEvents(location->events, &events);
    OTF2_Archive_CloseEvtWriter(archive->files, location->events);
    OTF2_Archive_CloseDefWriter(archive->files,
                                OTF2_Archive_GetDefWriter(archive->files, location->id));
    OTF2_GlobalDefWriter_WriteLocation(archive->definitions, location->id,
                                       archive_string(archive, name), OTF2_LOCATION_TYPE_CPU_THREAD,
                                       events, archive->processes - 1);
}

static void describe(struct archive *archive, const struct export *export)
{
    struct buffer description = {0};
    buffer_append_text(&description, job_fact(export->job, "command"));
    NOTICES_EACH (id, text, &export->notices)
        buffer_printf(&description, " | %s", text);
    if (input_met_damage(export->input))
        buffer_append_text(&description, " | " DAMAGE_NOTICE);
    OTF2_Archive_SetDescription(archive->files, escaped(archive, buffer_text(&description)));
    buffer_free(&description);
}

void archive_close(struct archive *archive, const struct export *export, uint64_t end_ns)
{
    const uint64_t *figure = export->job->figures.value;
    OTF2_GlobalDefWriter_WriteClockProperties(archive->definitions, NS_PER_SECOND, 0,
                                              max_u64(end_ns, 1), figure[JOB_START]);
    describe(archive, export);
    OTF2_Archive_CloseEvtFiles(archive->files);
    OTF2_Archive_CloseDefFiles(archive->files);
    OTF2_Archive_Close(archive->files);
    OTF2_AttributeList_Delete(archive->attributes);
    event_names_free(&archive->hosts);
    buffer_free(&archive->text);
}
