/* An OTF2 archive that is being written. A definition is written when it is first needed, so each
 * kind is numbered in the order of the file. A failure of the library ends the command. */
#ifndef IOSONDE_OTF2_ARCHIVE_H
#define IOSONDE_OTF2_ARCHIVE_H

#include <otf2/otf2.h>

#include "reader/event_names.h"
#include "util/export/walk.h"

#define ARCHIVE_NAME "traces"

enum attribute { ATTRIBUTE_OFFSET, ATTRIBUTE_ERROR, ATTRIBUTES };

struct archive {
    OTF2_Archive *files;
    OTF2_GlobalDefWriter *definitions;
    OTF2_AttributeList *attributes; /* writing an event empties it */
    OTF2_StringRef strings, empty;
    struct event_names hosts;
    struct buffer text;
    OTF2_LocationGroupRef processes;
    int32_t rank;
    uint32_t rank_locations;
};

struct location {
    struct lane lane;
    OTF2_LocationRef id;
    OTF2_EvtWriter *events;
};

enum { MACHINE_NODE = 0 };

/* `ranks` is the most members that a group will have. */
void archive_open(struct archive *archive, const struct export *export, uint64_t ranks);
void archive_close(struct archive *archive, const struct export *export, uint64_t end_ns);

/* Defines a new string, escaped as for a terminal. */
OTF2_StringRef archive_string(struct archive *archive, const char *text);

/* Ranks come in rising order. The host may be empty. */
void archive_add_rank(struct archive *archive, int32_t rank, const char *host);

/* Adds the ranks below `limit` that are still to come, each with one empty location. */
void archive_skip_ranks(struct archive *archive, uint64_t limit);

/* Of the newest rank. */
void location_open(struct archive *archive, struct location *location);
void location_close(struct archive *archive, struct location *location, const char *name);

#endif
