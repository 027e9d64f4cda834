/* Follows the trace as the kernel would: a name leads to a file, which outlives that name, and a
 * handle keeps the file that it was opened on. */
#include "util/conflicts/accesses.h"

#include <linux/close_range.h>
#include <stdio.h>
#include <stdlib.h>

#include "reader/arguments.h"
#include "reader/stream.h"
#include "util/conflicts/calls.h"
#include "util/output/print.h"

enum { MOST_DESCRIPTORS = 1 << 20 };

struct name {
    uint32_t file;   /* 0 until it is used, and once it is gone */
    unsigned manner; /* of its latest open, for a child that inherits the descriptor */
    uint32_t text;
};

struct file {
    uint64_t extent;
    bool is_chosen, is_pipe, is_seen_beneath_mpiio;
};

struct handle {
    uint32_t name, file;
    unsigned manner;
    uint32_t descriptor; /* of a stream: the handle that is closed with it, if that is known */
};

struct process {
    uint32_t party, host;
    uint32_t unsettled_uses; /* a list */
    uint64_t first_ns, last_ns, highest_descriptor;
    bool is_chosen;
};

/* One process's use of one file. */
struct use {
    uint32_t buffered, unsynced; /* lists of accesses. While in one, `settled_ns` is their end. */
    uint32_t next;
    bool is_listed;
    uint64_t opened_ns;
    uint64_t flushed_ns, closing_ns, closed_ns; /* the latest; the first two are a call's start */
};

struct function {
    unsigned effects;
    bool is_chosen;
};

struct walk {
    struct accesses *accesses;
    const struct filter *filter;
    enum semantics semantics;
    bool has_ranks;
    uint64_t tick_ns;
    struct pair_map names, processes, handles, latest_opens, uses;
    struct buffer files, functions, target;
    struct event_names hosts;

    /* The present call. */
    const struct event *event;
    uint32_t process_number, function_number;
    struct process *process;
    struct function function;
};

static struct file *file_at(const struct walk *walk, uint32_t number)
{
    return (struct file *)walk->files.data + number - 1;
}

static struct use *use_of(struct walk *walk, uint32_t file)
{
    return pair_map_get(&walk->uses, walk->process_number, file);
}

static bool is_local(const char *fs_type)
{
    return text_is_among(fs_type, strlen(fs_type),
                         "|tmpfs|ramfs|overlay|ext2|ext3|ext4|xfs|btrfs|f2fs|zfs|");
}

/* On a node's own file system, a path is another file on each node. */
static uint32_t find_name(struct walk *walk, const char *path)
{
    bool is_of_node = is_local(walk->event->file->fs_type);
    size_t text = event_names_add(&walk->accesses->texts, path);
    uint32_t number = pair_map_add(&walk->names, text, is_of_node ? walk->process->host + 1 : 0);
    ((struct name *)pair_map_at(&walk->names, number))->text = (uint32_t)text;
    walk->accesses->doubts.has_local_files |= is_of_node;
    return number;
}

static void give_name(struct walk *walk, struct name *name, uint32_t file)
{
    name->file = file;
    ((uint32_t *)walk->accesses->names.data)[file - 1] = name->text;
    file_at(walk, file)->is_chosen |=
        filter_takes_file(walk->filter, event_names_at(&walk->accesses->texts, name->text), 0);
}

static uint32_t file_named(struct walk *walk, uint32_t number)
{
    struct name *name = pair_map_at(&walk->names, number);
    if (!name->file) {
        array_add(&walk->files, sizeof(struct file));
        array_add(&walk->accesses->names, sizeof(uint32_t));
        give_name(walk, name, (uint32_t)(walk->files.size / sizeof(struct file)));
    }
    return name->file;
}

static struct handle *handle_at(struct walk *walk, uint64_t value)
{
    if (value < MOST_DESCRIPTORS)
        walk->process->highest_descriptor = max_u64(walk->process->highest_descriptor, value);
    return pair_map_get(&walk->handles, walk->process_number, value);
}

/* One that was not seen to be opened is a copy of the latest that was, or else inherited. */
static struct handle *handle_of_call(struct walk *walk, uint32_t name)
{
    uint64_t value = call_handle(walk->event);
    struct handle *handle = handle_at(walk, value);
    if (handle->name == name && value != NO_HANDLE)
        return handle;
    uint32_t latest = pair_map_find(&walk->latest_opens, walk->process_number, name);
    *handle = latest ? *(struct handle *)pair_map_at(&walk->latest_opens, latest)
                     : (struct handle){name, file_named(walk, name),
                                       ((struct name *)pair_map_at(&walk->names, name))->manner, 0};
    return handle;
}

/* NULL if the filter leaves it out. */
static struct access *add_access(struct walk *walk, uint32_t file, uint64_t offset, uint64_t end,
                                 unsigned flags)
{
    const struct event *event = walk->event;
    if (!walk->function.is_chosen || end <= offset ||
        !filter_takes_layer(walk->filter, event->function->layer))
        return NULL;
    if (accesses_count(walk->accesses) >= INT32_MAX) {
        complain("the trace has over %d accesses; cut it with 'iosonde convert'", INT32_MAX);
        exit(EXIT_FAILURE);
    }
    uint64_t since = walk->semantics == SEMANTICS_SESSION
                         ? max_u64(use_of(walk, file)->opened_ns, walk->process->first_ns)
                         : event->start_ns;
    flags |= walk->process->is_chosen ? ACCESS_IS_CHOSEN : 0;
    flags |=
        filter_takes_span(walk->filter, event->start_ns, event->end_ns) ? ACCESS_IS_IN_SPAN : 0;
    struct access *access = array_add(&walk->accesses->list, sizeof *access);
    /* Times are rounded down to a tick, each process's from its own origin. */
    *access = (struct access){offset,
                              end,
                              event->start_ns,
                              since + walk->tick_ns + SLACK_NS,
                              event->end_ns,
                              file,
                              .party = walk->process->party,
                              .function = walk->function_number,
                              .flags = flags};
    return access;
}

static void await_sync(struct walk *walk, struct access *access, bool is_buffered)
{
    uint32_t number = pair_map_add(&walk->uses, walk->process_number, access->file);
    struct use *use = pair_map_at(&walk->uses, number);
    bool is_inlined = walk->function.effects & IS_INLINED;
    if (is_inlined && use->closed_ns && use->closing_ns == access->start_ns) {
        access->settled_ns = use->closed_ns;
        return;
    }
    is_buffered &= !is_inlined || use->flushed_ns != access->start_ns;
    uint32_t *list = is_buffered ? &use->buffered : &use->unsynced;
    access->next = *list;
    *list = (uint32_t)accesses_count(walk->accesses);
    if (!use->is_listed) {
        use->next = walk->process->unsettled_uses;
        walk->process->unsettled_uses = number;
        use->is_listed = true;
    }
}

static void transfer(struct walk *walk, struct handle handle)
{
    const struct event *event = walk->event;
    struct file *file = file_at(walk, handle.file);
    bool writes = event->movement == MOVED_WRITTEN;
    enum layer layer = event->function->layer;
    unsigned manner = !writes ? 0 : handle.manner;
    if (walk->function.effects & HAS_WRITE_FLAGS)
        manner |= manner_of_write(event);
    if (layer == LAYER_MPIIO && file->is_seen_beneath_mpiio)
        return;
    unsigned flags = layer == LAYER_MPIIO ? ACCESS_OF_MPIIO : 0;
    if (writes)
        flags |= ACCESS_WRITES | (manner & MANNER_APPENDS && !flags ? ACCESS_APPENDS : 0);
    bool is_placed = event->offset != NO_OFFSET;
    uint64_t end = event->offset + min_u64(event->bytes, NEVER - event->offset);
    struct access *access = add_access(walk, handle.file, is_placed ? event->offset : 0,
                                       is_placed ? end : NEVER, flags);
    if (!access)
        return;
    file->is_seen_beneath_mpiio |= layer != LAYER_MPIIO;
    if (!is_placed) { /* it stays, as an empty one, until it is known to matter */
        access->end = 0;
        return;
    }
    file->extent = max_u64(file->extent, end);
    walk->accesses->doubts.stream_appends += layer == LAYER_STDIO && flags & ACCESS_APPENDS;
    if (walk->semantics == SEMANTICS_NONE)
        access->settled_ns = NEVER;
    else if (!(manner & MANNER_SYNCS) || walk->semantics != SEMANTICS_COMMIT)
        await_sync(walk, access, writes && layer == LAYER_STDIO && !(manner & MANNER_UNBUFFERED));
}

/* It does to the bytes past `size` what a write does, if the trace shows that there were any. */
static void truncate_file(struct walk *walk, uint32_t number, uint64_t size)
{
    struct file *file = file_at(walk, number);
    add_access(walk, number, size, file->extent, ACCESS_WRITES | ACCESS_TRUNCATES);
    file->extent = min_u64(file->extent, size);
}

/* Takes the next access off a list that had ended when the present call began, or returns 0.
 * Another thread's may not have. */
static uint32_t take_ended(struct walk *walk, uint32_t **link)
{
    for (uint32_t number; (number = **link); *link = &accesses_at(walk->accesses, number)->next) {
        struct access *access = accesses_at(walk->accesses, number);
        if (access->settled_ns <= walk->event->start_ns + SLACK_NS) {
            **link = access->next;
            return number;
        }
    }
    return 0;
}

static void settle(struct walk *walk, struct use *use, unsigned effects)
{
    uint32_t *link = &use->buffered;
    for (uint32_t number; effects & FLUSHES && (number = take_ended(walk, &link));) {
        accesses_at(walk->accesses, number)->next = use->unsynced;
        use->unsynced = number;
    }
    if (effects & FLUSHES)
        use->flushed_ns = walk->event->start_ns;
    unsigned enough[SEMANTICS_COUNT] = {
        [SEMANTICS_COMMIT] = SYNCS | CLOSES, [SEMANTICS_SESSION] = CLOSES};
    if (!(effects & enough[walk->semantics]))
        return;
    link = &use->unsynced;
    for (uint32_t number; (number = take_ended(walk, &link));)
        accesses_at(walk->accesses, number)->settled_ns = walk->event->end_ns;
    use->closing_ns = walk->event->start_ns;
    use->closed_ns = walk->event->end_ns;
}

static void settle_every_file(struct walk *walk, unsigned effects)
{
    for (uint32_t *link = &walk->process->unsettled_uses; *link;) {
        struct use *use = pair_map_at(&walk->uses, *link);
        settle(walk, use, effects);
        use->is_listed = use->buffered || use->unsynced;
        if (use->is_listed)
            link = &use->next;
        else
            *link = use->next;
    }
}

static void forget_handle(struct walk *walk, struct handle *handle)
{
    handle->name = 0;
    if (handle->descriptor)
        ((struct handle *)pair_map_at(&walk->handles, handle->descriptor))->name = 0;
}

static void close_handle(struct walk *walk, uint64_t value, unsigned effects)
{
    uint32_t number = pair_map_find(&walk->handles, walk->process_number, value);
    struct handle *handle = number ? pair_map_at(&walk->handles, number) : NULL;
    if (handle && handle->name) {
        settle(walk, use_of(walk, handle->file), effects);
        forget_handle(walk, handle);
    }
}

static void replace_handles(struct walk *walk)
{
    const struct event *event = walk->event;
    uint64_t copy = call_number(event, "copy", NO_HANDLE);
    if (event->function->layer == LAYER_STDIO)
        close_handle(walk, call_handle(event), FLUSHES | CLOSES);
    else if (copy != NO_HANDLE && copy != call_handle(event))
        close_handle(walk, copy, CLOSES);
    if (call_number(event, "flags", 0) & CLOSE_RANGE_CLOEXEC)
        return;
    uint64_t last = min_u64(call_number(event, "last", NEVER), walk->process->highest_descriptor);
    for (uint64_t fd = call_number(event, "first", call_number(event, "lowest", NEVER)); fd <= last;
         fd++)
        close_handle(walk, fd, CLOSES);
}

static void open_file(struct walk *walk, uint32_t name)
{
    struct handle handle = {name, file_named(walk, name), manner_of_open(walk->event), 0};
    use_of(walk, handle.file)->opened_ns = walk->event->start_ns;
    if (walk->event->function->layer == LAYER_MPIIO)
        return;
    *handle_at(walk, event_value(walk->event, 0)) = handle;
    *(struct handle *)pair_map_get(&walk->latest_opens, walk->process_number, name) = handle;
    ((struct name *)pair_map_at(&walk->names, name))->manner = handle.manner;
    if (handle.manner & MANNER_TRUNCATES)
        truncate_file(walk, handle.file, 0);
}

static void copy_handle(struct walk *walk, uint32_t name)
{
    const struct event *event = walk->event;
    uint64_t source = call_handle(event), result = event_value(event, 0);
    struct handle copy = *handle_of_call(walk, name);
    bool makes_stream = event->function->layer == LAYER_STDIO;
    copy.manner |= makes_stream ? manner_of_open(event) & MANNER_APPENDS : 0;
    copy.descriptor =
        makes_stream ? pair_map_find(&walk->handles, walk->process_number, source) : 0;
    *handle_at(walk, result) = copy;
    uint32_t made = pair_map_find(&walk->handles, walk->process_number, result);
    if (source >= MOST_DESCRIPTORS) /* a stream */
        handle_at(walk, source)->descriptor = made;
}

static void rename_file(struct walk *walk, uint32_t from)
{
    uint32_t file = file_named(walk, from);
    struct name left = *(struct name *)pair_map_at(&walk->names, from);
    ((struct name *)pair_map_at(&walk->names, from))->file = 0;
    walk->target.size = 0;
    if (!rename_target(walk->event, &walk->target)) {
        walk->accesses->doubts.lost_renames++;
        return;
    }
    struct name *to = pair_map_at(&walk->names, find_name(walk, buffer_text(&walk->target)));
    if (call_number(walk->event, "flags", 0) & RENAME_EXCHANGE && to->file)
        give_name(walk, pair_map_at(&walk->names, from), to->file);
    to->manner = left.manner;
    give_name(walk, to, file);
}

static void act_on_handle(struct walk *walk, struct handle *handle, unsigned effects)
{
    if (effects & (FLUSHES | SYNCS | CLOSES))
        settle(walk, use_of(walk, handle->file), effects);
    if (effects & SETS_BUFFERING && turns_buffering_off(walk->event))
        handle->manner |= MANNER_UNBUFFERED;
    if (effects & CLOSES)
        forget_handle(walk, handle);
}

static void act_on_file(struct walk *walk, unsigned effects, bool moves)
{
    const struct event *event = walk->event;
    uint32_t name = find_name(walk, event_file_name(event));
    if (effects & OPENS)
        open_file(walk, name);
    else if (effects & COPIES_HANDLE)
        copy_handle(walk, name);
    else if (effects & RENAMES)
        rename_file(walk, name);
    else if (effects & UNLINKS)
        ((struct name *)pair_map_at(&walk->names, name))->file = 0;
    else if (effects & MAKES_PIPE)
        file_at(walk, file_named(walk, name))->is_pipe = true;
    else if (effects & TRUNCATES)
        truncate_file(walk,
                      call_handle(event) == NO_HANDLE ? file_named(walk, name)
                                                      : handle_of_call(walk, name)->file,
                      call_number(event, "size", NEVER));
    else if (moves)
        transfer(walk, *handle_of_call(walk, name));
    else
        act_on_handle(walk, handle_of_call(walk, name), effects);
}

static void find_process(struct walk *walk)
{
    const struct event *event = walk->event;
    uint32_t pid = event->decoder->process;
    uint64_t host = event_names_add(&walk->hosts, event->decoder->host);
    walk->process_number = pair_map_add(&walk->processes, host << 32 | pid, (uint64_t)event->rank);
    struct process *process = walk->process = pair_map_at(&walk->processes, walk->process_number);
    process->last_ns = max_u64(process->last_ns, event->end_ns);
    if (process->party)
        return;
    struct pair_map *parties = &walk->accesses->parties;
    process->party =
        pair_map_add(parties, walk->has_ranks ? 0 : walk->process_number, (uint64_t)event->rank);
    *(struct party *)pair_map_at(parties, process->party) =
        (struct party){event->rank, walk->has_ranks ? 0 : pid};
    process->host = (uint32_t)host;
    process->first_ns = event->start_ns;
    process->is_chosen = filter_takes_ranks(walk->filter, event->rank, event->rank);
}

static void find_function(struct walk *walk)
{
    const char *name = event_call_name(walk->event);
    size_t number = event_names_add(&walk->accesses->functions, name);
    if (number * sizeof(struct function) == walk->functions.size)
        *(struct function *)array_add(&walk->functions, sizeof(struct function)) =
            (struct function){effects_of(name),
                              filter_takes_function(walk->filter, walk->event->function->name)};
    walk->function_number = (uint32_t)number;
    walk->function = ((const struct function *)walk->functions.data)[number];
}

static void follow(struct walk *walk, const struct event *event)
{
    walk->event = event;
    find_process(walk);
    find_function(walk);
    unsigned effects = walk->function.effects;
    bool moves =
        event->bytes && (event->movement == MOVED_READ || event->movement == MOVED_WRITTEN);
    bool has_file = event->file->name_size && !(event->file->flags & NO_SINGLE_FILE);
    walk->accesses->doubts.has_syncs |= (effects & (OPENS | SYNCS | CLOSES)) != 0;
    if (!moves && (!effects || (event->error && !(effects & CLOSES))))
        return;
    if (moves && has_file && event->function->layer != LAYER_MPIIO)
        walk->accesses->doubts.traced_bytes += event->bytes;
    if (effects & REPLACES_HANDLES)
        replace_handles(walk);
    if (effects & ON_EVERY_FILE || (effects & FLUSHES && !call_handle(event)))
        settle_every_file(walk, effects);
    else if (has_file && effects != REPLACES_HANDLES)
        act_on_file(walk, effects, moves);
}

/* The trace does not show an exit. A rank is there until the job ends. Any other process is taken
 * to end with its last call. */
static void settle_at_exit(struct walk *walk, const struct process *process, uint32_t list)
{
    bool closes = !walk->has_ranks;
    for (struct access *access; list; list = access->next) {
        access = accesses_at(walk->accesses, list);
        access->settled_ns = closes ? process->last_ns : NEVER;
        access->flags |= closes ? ACCESS_UNTIL_EXIT : 0;
        walk->accesses->doubts.until_exit += closes;
    }
}

static void end_processes(struct walk *walk)
{
    for (uint32_t number = 1; number <= pair_map_count(&walk->processes); number++) {
        const struct process *process = pair_map_at(&walk->processes, number);
        for (uint32_t next = process->unsettled_uses; next;) {
            const struct use *use = pair_map_at(&walk->uses, next);
            settle_at_exit(walk, process, use->buffered);
            settle_at_exit(walk, process, use->unsynced);
            next = use->next;
        }
    }
}

/* Only now is it known what names a file has had, and which layers saw it. */
static void drop_the_unwanted(struct walk *walk)
{
    struct accesses *accesses = walk->accesses;
    uint32_t kept = 0;
    for (uint32_t number = 1; number <= accesses_count(accesses); number++) {
        const struct access *access = accesses_at(accesses, number);
        const struct file *file = file_at(walk, access->file);
        if (!file->is_chosen || file->is_pipe ||
            (access->flags & ACCESS_OF_MPIIO && file->is_seen_beneath_mpiio))
            continue;
        accesses->doubts.of_mpiio += (access->flags & ACCESS_OF_MPIIO) != 0;
        accesses->doubts.unplaced += !access->end;
        if (access->end)
            *accesses_at(accesses, ++kept) = *access;
    }
    accesses->list.size = kept * sizeof(struct access);
}

static void walk_free(struct walk *walk)
{
    struct pair_map *tables[] = {&walk->names, &walk->processes, &walk->handles,
                                 &walk->latest_opens, &walk->uses};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        pair_map_free(tables[i]);
    buffer_free(&walk->files);
    buffer_free(&walk->functions);
    buffer_free(&walk->target);
    event_names_free(&walk->hosts);
}

void accesses_read(struct accesses *accesses, struct input *input, const struct filter *filter,
                   enum semantics semantics)
{
    static const struct filter on_files = {.layers = LAYERS_WITH_OFFSETS};
    const uint64_t *figure = input->reader->job.figures.value;
    struct walk walk = {accesses,
                        filter,
                        semantics,
                        figure[JOB_RANKS] > 1,
                        min_u64(figure[JOB_TRACE_TICK], NS_PER_SECOND),
                        .names.size = sizeof(struct name),
                        .processes.size = sizeof(struct process),
                        .handles.size = sizeof(struct handle),
                        .latest_opens.size = sizeof(struct handle),
                        .uses.size = sizeof(struct use)};
    accesses->parties.size = sizeof(struct party);
    struct stream *stream = needed(stream_open(input, &on_files));
    stream_restart(stream, EVERY_RANK);
    for (const struct event *event; (event = stream_next(stream));)
        follow(&walk, event);
    stream_close(stream);
    end_processes(&walk);
    drop_the_unwanted(&walk);
    accesses->doubts.hosts = event_names_count(&walk.hosts);
    walk_free(&walk);
}

void accesses_free(struct accesses *accesses)
{
    buffer_free(&accesses->list);
    buffer_free(&accesses->names);
    event_names_free(&accesses->texts);
    event_names_free(&accesses->functions);
    pair_map_free(&accesses->parties);
}
