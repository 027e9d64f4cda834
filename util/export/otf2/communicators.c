/* A constructor gives each member's rank. Without one, the members are whoever used it. Both sides
 * of an intercommunicator become one group. */
#include "util/export/otf2/communicators.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader/arguments.h"
#include "util/output/print.h"

enum { WORLD_ID = 1, MOST_RANKS = 1 << 20 };

#define UNKNOWN_PLACE UINT32_MAX

struct member {
    struct member_key {
        uint32_t communicator, rank;
    } key;
    uint32_t place;
};

static struct communicator *meet(struct communicators *all, uint64_t key)
{
    size_t known = map_count(&all->list);
    struct communicator *communicator = map_get(&all->list, &key);
    if (map_count(&all->list) != known)
        communicator->id = (OTF2_CommRef)known;
    return communicator;
}

static void add_member(struct communicators *all, struct communicator *communicator, uint64_t rank,
                       uint64_t place)
{
    if (rank >= all->ranks || communicator->key == WORLD_ID)
        return;
    size_t known = map_count(&all->members);
    struct member *member =
        map_get(&all->members, &(struct member_key){communicator->id, (uint32_t)rank});
    bool is_new = map_count(&all->members) != known;
    communicator->members += is_new;
    if (is_new || place < UNKNOWN_PLACE)
        member->place = (uint32_t)min_u64(place, UNKNOWN_PLACE);
}

static bool is_about_a_window(const struct event *event)
{
    return event_place(event, "win") || text_starts_with(event->function->name, "MPI_Win_");
}

/* The end of a request may be that of a window's, so only a peer makes it count. */
static void note_event(void *context, const struct event *event)
{
    struct communicators *all = context;
    uint64_t id = 0, to = UINT64_MAX, from = UINT64_MAX, place = UNKNOWN_PLACE;
    if (event->error || is_about_a_window(event))
        return;
    if (event_find(event, "new_comm_id", &id) && id) {
        struct communicator *made = meet(all, id);
        event_find(event, "new_size", &made->size);
        event_find(event, "new_rank", &place);
        add_member(all, made, (uint64_t)event->rank, place);
    } else if (event_find(event, "comm_id", &id) && id) {
        event_find(event, "to", &to);
        event_find(event, "from", &from);
        if (to >= all->ranks && from >= all->ranks && !event_place(event, "comm"))
            return;
        struct communicator *used = meet(all, id);
        add_member(all, used, (uint64_t)event->rank, UNKNOWN_PLACE);
        add_member(all, used, to, UNKNOWN_PLACE);
        add_member(all, used, from, UNKNOWN_PLACE);
    }
}

static int by_place(const void *first, const void *second)
{
    const struct member *a = first, *b = second;
    if (a->key.communicator != b->key.communicator)
        return a->key.communicator < b->key.communicator ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return ORDER_OF(a->key.rank, b->key.rank);
}

/* Afterwards the members are in order of communicator and place. */
static void number_members(struct communicators *all)
{
    struct map unsorted = all->members;
    all->members = MAP_OF(struct member);
    if (map_count(&unsorted))
        qsort(unsorted.entries.data, map_count(&unsorted), sizeof(struct member), by_place);
    for (size_t i = 0, next = 0; i < map_count(&all->list); i++) {
        struct communicator *communicator = map_at(&all->list, i);
        communicator->is_in_order =
            communicator->key == WORLD_ID || communicator->members == communicator->size;
        for (uint32_t place = 0; place < communicator->members; place++) {
            const struct member *member = map_at(&unsorted, next++);
            communicator->is_in_order &= member->place == place;
            ((struct member *)map_get(&all->members, &member->key))->place = place;
        }
    }
    map_free(&unsorted);
}

void communicators_find(struct communicators *all, const struct export *export)
{
    static const struct buffer every_rank;
    *all = (struct communicators){min_u64(export->job->figures.value[JOB_RANKS], MOST_RANKS),
                                  MAP_OF(struct communicator), MAP_OF(struct member)};
    visit_mpi_events(export, &every_rank, note_event, all);
    number_members(all);
    if (!map_count(&all->list))
        all->ranks = 0;
    else if (export->job->figures.value[JOB_RANKS] > MOST_RANKS)
        complain("the communicators lack the ranks from %d on, and their messages", MOST_RANKS);
}

static void define_group(struct archive *archive, OTF2_GroupRef id, OTF2_GroupType type,
                         const uint64_t *members, uint64_t count)
{
    OTF2_GlobalDefWriter_WriteGroup(archive->definitions, id, archive->empty, type,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, (uint32_t)count,
                                    members);
}

void communicators_define(const struct communicators *all, struct archive *archive)
{
    if (!all->ranks)
        return;
    uint64_t *world = needed(calloc(2 * all->ranks, sizeof *world)), *members = world + all->ranks;
    for (uint64_t rank = 0; rank < all->ranks; rank++)
        world[rank] = rank;
    define_group(archive, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, world, all->ranks);
    for (size_t i = 0, next = 0; i < map_count(&all->list); i++) {
        const struct communicator *communicator = map_at(&all->list, i);
        bool is_world = communicator->key == WORLD_ID;
        char name[48];
        for (uint64_t place = 0; place < communicator->members; place++)
            members[place] = ((const struct member *)map_at(&all->members, next++))->key.rank;
        define_group(archive, communicator->id + 1, OTF2_GROUP_TYPE_COMM_GROUP,
                     is_world ? world : members, is_world ? all->ranks : communicator->members);
        snprintf(name, sizeof name, "comm_id %" PRIu64, communicator->key);
        OTF2_GlobalDefWriter_WriteComm(archive->definitions, communicator->id,
                                       archive_string(archive, is_world ? "MPI_COMM_WORLD" : name),
                                       communicator->id + 1, OTF2_UNDEFINED_COMM,
                                       OTF2_COMM_FLAG_NONE);
    }
    free(world);
}

void communicators_free(struct communicators *all)
{
    map_free(&all->list);
    map_free(&all->members);
}

const struct communicator *communicator_of(const struct communicators *all,
                                           const struct event *event)
{
    uint64_t key;
    return all->ranks && event_find(event, "comm_id", &key) ? map_find(&all->list, &key) : NULL;
}

uint32_t communicator_place(const struct communicators *all,
                            const struct communicator *communicator, uint64_t rank)
{
    if (rank >= all->ranks || communicator->key == WORLD_ID)
        return rank < all->ranks ? (uint32_t)rank : OTF2_UNDEFINED_UINT32;
    const struct member *member =
        map_find(&all->members, &(struct member_key){communicator->id, (uint32_t)rank});
    return member ? member->place : OTF2_UNDEFINED_UINT32;
}
