#include "util/jobs/workers.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/sys.h"
#include "util/output/print.h"

enum { ALIGNMENT = 8 };

/* What the workers share, besides the file in memory that holds the results. */
struct board {
    size_t next_task, results_size;
    size_t result_at[]; /* 0 until the task is done */
};

struct crew {
    const struct workers *workers;
    task_fn *task;
    const void *context;
    int fd;
    size_t size;
    pid_t members[CPU_SETSIZE];
};

static size_t board_size(size_t count)
{
    return sizeof(struct board) + count * sizeof(size_t);
}

static void work(const struct crew *crew)
{
    struct board *board = crew->workers->board;
    struct buffer result = {0};
    for (size_t number; (number = __atomic_fetch_add(&board->next_task, 1, __ATOMIC_RELAXED)) <
                        crew->workers->count;) {
        result.size = 0;
        crew->task(number, &result, crew->context);
        size_t at = __atomic_fetch_add(&board->results_size, round_up(result.size, ALIGNMENT),
                                       __ATOMIC_RELAXED);
        if (result.failed || sys_write_at(crew->fd, result.data, result.size, at))
            _exit(EXIT_FAILURE);
        board->result_at[number] = at;
    }
    _exit(EXIT_SUCCESS);
}

static bool has_tasks_left(const struct workers *workers)
{
    return __atomic_load_n(&workers->board->next_task, __ATOMIC_RELAXED) < workers->count;
}

static bool hire(struct crew *crew)
{
    pid_t pid = fork();
    if (!pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work(crew);
    }
    if (pid > 0)
        crew->members[crew->size++] = pid;
    return pid > 0;
}

/* The shell may have left this process other children, as for `>(sort)`. */
static void await_one(struct crew *crew)
{
    pid_t pid = wait(NULL);
    for (size_t i = 0; i < crew->size; i++)
        if (crew->members[i] == pid)
            crew->members[i] = crew->members[--crew->size];
}

static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? CPU_SETSIZE : (size_t)CPU_COUNT(&cores);
}

/* A worker that dies is replaced. */
static bool supervise(struct crew *crew)
{
    size_t wanted = min_u64(usable_cores(), crew->workers->count);
    signal(SIGCHLD, SIG_DFL);
    while (crew->size || has_tasks_left(crew->workers)) {
        if (crew->size < wanted && has_tasks_left(crew->workers) && hire(crew))
            continue;
        if (!crew->size)
            return !has_tasks_left(crew->workers);
        await_one(crew);
    }
    return true;
}

static void *map_shared(size_t size, int fd)
{
    int flags = MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS : 0);
    return needed(sys_mapping(SYS(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, fd, 0)));
}

bool workers_run(struct workers *workers, size_t count, task_fn *task, const void *context)
{
    *workers = (struct workers){count, map_shared(board_size(count), -1), NULL};
    workers->board->results_size = ALIGNMENT;
    struct crew crew = {workers, task, context, .fd = memfd_create("results", MFD_CLOEXEC)};
    bool is_done = crew.fd >= 0 && supervise(&crew);
    if (is_done)
        workers->results = map_shared(workers->board->results_size, crew.fd);
    else
        complain("cannot start a worker: %s", strerror(errno));
    sys_close(crew.fd);
    return is_done;
}

const void *workers_result(const struct workers *workers, size_t number)
{
    size_t at = workers->board->result_at[number];
    return at ? workers->results + at : NULL;
}

void workers_free(struct workers *workers)
{
    sys_release(workers->results, workers->board->results_size);
    sys_release(workers->board, board_size(workers->count));
}
