#include "runtime/store.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "common/log/builtin.h"
#include "common/output/parts.h"
#include "common/spool/spool.h"
#include "common/sys.h"
#include "runtime/busy.h"
#include "runtime/clock.h"
#include "runtime/thread.h"
#include "runtime/trace_control.h"

/* Address space beyond the budget, for what must exist anyway: lanes, heat maps, folded records. */
#define RESERVE ((size_t)256 << 20)

struct spooling spooling;

static size_t in_pages(size_t size)
{
    return round_up(size, (size_t)getpagesize());
}

static bool is_within_file_size_limit(uint64_t size)
{
    struct rlimit limit = {0};
    return !SYS(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit) && size <= limit.rlim_cur;
}

/* A store to a hole in a full file system would raise SIGBUS, so space comes first. */
static bool reserve_file_space(int fd, uint64_t offset, size_t size)
{
    long result = is_within_file_size_limit(offset + size) ? -EINTR : -EFBIG;
    while (result == -EINTR)
        result = SYS(SYS_fallocate, fd, 0, offset, size);
    return !result;
}

/* The file is opened each time, because the program may close or count its descriptors. */
static bool extend_spool(struct store *store, uint64_t offset, size_t size)
{
    uint64_t saved_signals = signals_block(); /* a jump would leave it open */
    int fd = spool_open_file(store->path, O_WRONLY);
    bool extended = fd >= 0 && reserve_file_space(fd, offset, size);
    if (fd >= 0)
        sys_close(fd);
    signals_restore(saved_signals);
    if (extended)
        return true;
    store->header->torn = true;
    return sys_mapping(SYS(SYS_mmap, (char *)store->header + offset, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
}

void *store_take(struct store *store, size_t size)
{
    size = in_pages(size);
    uint64_t offset = __atomic_fetch_add(&store->header->used, size, __ATOMIC_RELAXED);
    if (offset + size > store->capacity ||
        (store->is_mapped_file && !extend_spool(store, offset, size)))
        return NULL;
    char *memory = (char *)store->header + offset;
    if (size > 32 << 10) /* one call is cheaper than a fault for each page */
        SYS(SYS_madvise, memory, size, MADV_POPULATE_WRITE);
    return memory;
}

struct spool_view store_live_view(struct store *store)
{
    struct spool_header *header = store->header;
    if (!__atomic_load_n(&header->quantum, __ATOMIC_RELAXED) && setting_number(SET_TRACE)) {
        double ticks = (double)setting_number(SET_TRACE_TICK) / clock_calibrate().ns_per_tick;
        __atomic_compare_exchange_n(&header->quantum, &(uint64_t){0}, max_u64((uint64_t)ticks, 1),
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
    return spool_view_of(
        header, min_u64(__atomic_load_n(&header->used, __ATOMIC_RELAXED), store->capacity));
}

struct spool_view store_view(struct store *store, int rank)
{
    store->header->scale = clock_calibrate();
    store->header->rank = rank;
    store->header->is_traced = trace_wants_rank(rank);
    return store_live_view(store);
}

const char *store_spill_path(struct store *store)
{
    snprintf(store->spill_path, sizeof store->spill_path, "%s/%s",
             settings.value[SET_SPOOL_DIR].text, store->header->spill_name);
    return store->spill_path;
}

/* What a reader needs besides the counters: the job, and after it the counter table. */
static void make_preamble(struct buffer *preamble, struct spool_header *header, uint64_t offset)
{
    struct job job = {0};
    spooling.describe(&job);
    job_encode(&job, preamble);
    job_free(&job);
    header->job_size = (uint32_t)preamble->size;
    header->schema_size = (uint32_t)builtin_schema_size;
    buffer_append(preamble, (char[8]){0}, round_up(preamble->size, 8) - preamble->size);
    header->job = ref_to(&header->job, (char *)header + offset);
    header->schema = ref_to(&header->schema, (char *)header + offset + preamble->size);
}

/* The spool appears whole, and takes the place of an earlier one in a single step. */
static int name_spool(struct store *store, char *new_path)
{
    int result = store->path[0] ? sys_rename(new_path, store->path) : 0;
    if (result)
        return result;
    if (!store->path[0])
        memcpy(store->path, new_path, strlen(new_path) + 1);
    new_path[strlen(new_path) - strlen(NEW_SPOOL_SUFFIX)] = '\0';
    if (!sys_rename(store->path, new_path))
        memcpy(store->path, new_path, strlen(new_path) + 1);
    return 0;
}

static int fill_spool(int fd, struct store *store)
{
    struct spool_header *header = store->header;
    uint64_t size = store_view(store, spooling.rank).size;
    struct buffer preamble = {0};
    make_preamble(&preamble, header, size);
    uint64_t table_at = size + preamble.size;
    bool is_filled =
        !preamble.failed && reserve_file_space(fd, 0, in_pages(table_at + builtin_schema_size)) &&
        !sys_write_at(fd, builtin_schema, builtin_schema_size, table_at) &&
        !sys_write_at(fd, preamble.data, preamble.size, size) && !sys_write_at(fd, header, size, 0);
    buffer_free(&preamble);
    return is_filled ? 0 : -ENOSPC;
}

/* Writes the store as it is to a new spool. Returns the open file, or -errno. */
static int write_spool(struct store *store)
{
    char *path = store->new_path;
    spool_new_path(path, settings.value[SET_SPOOL_DIR].text, spooling.session);
    int fd = sys_open(path, O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW, 0600);
    int result = fd < 0 ? fd : fill_spool(fd, store);
    if (!result)
        result = name_spool(store, path);
    if (!result)
        return fd;
    process_explain("no spool, so a kill would lose the counters: %s: %s", path,
                    strerrordesc_np(-result));
    if (fd >= 0) {
        sys_close(fd);
        sys_unlink(path);
    }
    return result;
}

/* Moves a store that no thread uses yet into a spool. */
static void map_spool(struct store *store)
{
    struct stat status = {0};
    int fd = write_spool(store);
    if (fd < 0)
        return;
    SYS(SYS_fstat, fd, &status);
    struct spool_header *header =
        sys_mapping(SYS(SYS_mmap, 0, store->capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
    sys_close(fd);
    if (!header) {
        sys_unlink(store->path);
        store->path[0] = '\0';
        return;
    }
    sys_release(store->header, store->capacity);
    store->header = header;
    store->is_mapped_file = true;
    header->used = (uint64_t)status.st_size;
}

static void note_host(struct spool_header *header)
{
    struct utsname machine = {0};
    struct timespec now = {0};
    clock_gettime(CLOCK_BOOTTIME, &now);
    header->boot_ns = (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
    uname(&machine);
    memcpy(header->host, machine.nodename, min_u64(sizeof header->host, sizeof machine.nodename));
}

static struct store *create_store(void)
{
    static uint32_t stores;
    struct store *store = sys_allocate(sizeof *store);
    if (!store)
        return NULL;
    /* Under a limit on address space, the program's own needs come first. */
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    SYS(SYS_prlimit64, 0, RLIMIT_AS, NULL, &limit);
    store->capacity = in_pages(min_u64(setting_number(SET_MEMORY) + RESERVE, limit.rlim_cur / 64));
    store->header = sys_allocate(store->capacity);
    if (!store->header) {
        sys_release(store, sizeof *store);
        return NULL;
    }
    bool is_counted = __atomic_load_n(&process->is_counted, __ATOMIC_RELAXED);
    *store->header = (struct spool_header){.magic = SPOOL_MAGIC,
                                           .pid = process->pid,
                                           .rank = spooling.rank,
                                           .layers = settings.layers,
                                           .keeps_ranks = setting_number(SET_KEEP_RANKS),
                                           .continues = is_counted,
                                           .scale = clock_calibrate(),
                                           .used = in_pages(sizeof *store->header)};
    store->number = ++stores;
    note_host(store->header);
    if (spooling.session)
        map_spool(store);
    return store;
}

/* Without memory, asking for it at every call would slow the program many times over. */
enum { TRIES_SKIPPED_AFTER_FAILURE = 4096 };
static int tries_to_skip;

static bool is_resting(void)
{
    return __atomic_load_n(&tries_to_skip, __ATOMIC_RELAXED) > 0 &&
           __atomic_fetch_sub(&tries_to_skip, 1, __ATOMIC_RELAXED) > 0;
}

struct store *store_current(void)
{
    struct store *store = __atomic_load_n(&process->store, __ATOMIC_ACQUIRE);
    if (store || is_resting())
        return store;
    lock_take(&process->store_lock);
    if (!process->store)
        __atomic_store_n(&process->store, create_store(), __ATOMIC_RELEASE);
    store = process->store;
    __atomic_store_n(&tries_to_skip, store ? 0 : TRIES_SKIPPED_AFTER_FAILURE, __ATOMIC_RELAXED);
    lock_release(&process->store_lock);
    return store;
}

void store_disown(struct store *store)
{
    if (!store->is_mapped_file || store->header->torn)
        return;
    int fd = spool_open_file(store->path, O_RDONLY);
    if (fd >= 0 && sys_mapping(SYS(SYS_mmap, store->header, store->capacity, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd, 0)))
        store->header->used = store->capacity;
    sys_close(fd);
}

void store_retire(void)
{
    busy_sweep_all();
    lock_take(&process->store_lock);
    struct store *store = __atomic_exchange_n(&process->store, NULL, __ATOMIC_SEQ_CST);
    process_begin_epoch();
    lock_release(&process->store_lock);
    bool have_ended = threads_await_updates();
    if (store) {
        if (!have_ended)
            __atomic_store_n(&store->header->has_broken_calls, true, __ATOMIC_RELAXED);
        store->header->is_retired = true;
        store->next = process->retired_stores;
        process->retired_stores = store;
    }
}

void store_seal_retired(uint64_t part)
{
    for (struct store *store = process->retired_stores; store; store = store->next) {
        if (store->path[0])
            part_seal_spool(store->path, part, spooling.log);
        store->is_sealed = true;
    }
}

void store_save_retired(void)
{
    for (struct store *store = process->retired_stores; store; store = store->next) {
        struct spool_header *header = store->header;
        if (store->path[0])
            part_seal_spool(store->path, job_new_part(), spooling.log);
        header->continues = true;
        header->torn = header->has_snapshot = false;
        header->part = 0;
        sys_close(write_spool(store));
    }
}

bool store_has_spooled_retired(void)
{
    for (struct store *store = process->retired_stores; store; store = store->next)
        if (!store->path[0] || store->header->torn)
            return false;
    return true;
}

void store_mark_retired_finished(void)
{
    for (struct store *store = process->retired_stores; store; store = store->next)
        store->header->is_finished = true;
}

void store_remove_retired_spills(void)
{
    for (struct store *store = process->retired_stores; store; store = store->next)
        if (store->header->spill_name[0])
            sys_unlink(store_spill_path(store));
}

void store_release_retired(bool are_logged)
{
    for (struct store *store = process->retired_stores; store; store = store->next) {
        if (are_logged && store->path[0] && !store->is_sealed)
            part_seal_spool(store->path, job_new_part(), spooling.log);
        if ((are_logged || !store->path[0]) && store->header->spill_name[0])
            sys_unlink(store_spill_path(store));
        if (are_logged && store->path[0])
            sys_unlink(store->path);
    }
    process->retired_stores = NULL;
    __atomic_store_n(&process->memory_used, 0, __ATOMIC_RELAXED);
}
