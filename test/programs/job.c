/* An MPI job that does plain I/O at every stage of its life. The arguments name what it does. */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "ranks.h"

static char **words;

static bool wants(const char *word)
{
    for (char **given = words; *given; given++)
        if (!strcmp(*given, word))
            return true;
    return false;
}

static void write_to(const char *name, size_t size)
{
    static const char zeroes[128000];
    int fd = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
    REQUIRE(write(fd, zeroes, size) == (ssize_t)size && !close(fd));
}

/* Rank r writes 1000 (r + 1) bytes to "all", and 100 to a file of its own. Even ranks write 10 to
 * "even". With "idle", the last rank does nothing. */
static void write_files(void)
{
    char own[32];
    if (wants("idle") && rank == ranks - 1)
        return;
    snprintf(own, sizeof own, "own.%d", rank);
    write_to(own, 100);
    write_to("all", 1000 * ((size_t)rank + 1));
    if (rank % 2 == 0)
        write_to("even", 10);
}

static void write_together(const char *name)
{
    MPI_File file;
    MUST(MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                       &file));
    MUST(MPI_File_write_at_all(file, (MPI_Offset)rank * 8, "12345678", 8, MPI_CHAR,
                               MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
}

static void share_memory(void)
{
    void *base;
    MPI_Win window;
    MUST(MPI_Win_allocate_shared(4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window));
    MUST(MPI_Win_free(&window));
}

/* A tool's message to a rank that lacks the tool would be the first to match. */
static void expect_only_own_messages(void)
{
    MPI_Status status;
    int sender = -1, has_more;
    for (int step = 1; step < ranks; step++) {
        MUST(MPI_Sendrecv(&rank, 1, MPI_INT, (rank + step) % ranks, 1, &sender, 1, MPI_INT,
                          MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status));
        REQUIRE(status.MPI_TAG == 1 && status.MPI_SOURCE == sender);
    }
    MUST(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_more, &status));
    REQUIRE(!has_more);
}

static bool has_finalized;

static void *write_until_finalized(void *nothing)
{
    int fd = open("busy", O_WRONLY | O_CREAT | O_APPEND, 0600);
    while (!__atomic_load_n(&has_finalized, __ATOMIC_RELAXED))
        REQUIRE(write(fd, "a", 1) == 1 && !usleep(10));
    return nothing;
}

static void finalize_beside_thread(void)
{
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, write_until_finalized, NULL));
    while (access("busy", F_OK))
        usleep(100);
    MUST(MPI_Finalize());
    __atomic_store_n(&has_finalized, true, __ATOMIC_RELAXED);
    REQUIRE(!pthread_join(thread, NULL));
}

/* As HDF5 does. */
static int flush_in_finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    write_together("during");
    return MPI_SUCCESS;
}

/* Before that, the log gets what an earlier spawned job would have left. */
static void spawn(void)
{
    MPI_Comm child;
    REQUIRE(!rename("earlier", "job.iosonde"));
    MUST(MPI_Comm_spawn(words[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &child,
                        MPI_ERRCODES_IGNORE));
}

static void run_in_world(void)
{
    int key;
    start_mpi(wants("thread") ? MPI_THREAD_FUNNELED : MPI_THREAD_SINGLE);
    write_files();
    if (wants("listen"))
        expect_only_own_messages();
    if (wants("mpiio"))
        write_together("together");
    if (wants("spawn"))
        spawn();
    if (wants("window"))
        share_memory();
    if (wants("during")) {
        MUST(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, flush_in_finalize, &key, NULL));
        MUST(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL));
    }
    if (wants("abort") && !MPI_Barrier(MPI_COMM_WORLD) && rank == ranks - 1)
        MPI_Abort(MPI_COMM_WORLD, 9);
    if (wants("hang") && rank == ranks - 1)
        write_to("gate", 1);
    if (wants("no-finalize"))
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    else if (wants("thread"))
        finalize_beside_thread();
    else
        MUST(MPI_Finalize());
}

static void run_in_session(void)
{
#if MPI_VERSION >= 4
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MUST(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session));
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "job", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    MUST(MPI_Comm_rank(comm, &rank));
    MUST(MPI_Comm_size(comm, &ranks));
    if (wants("then-world")) {
        usleep(rank ? 100000 : 0); /* no fence holds the others back */
        run_in_world();
    } else {
        write_files();
    }
    MUST(MPI_Comm_free(&comm));
    MUST(MPI_Group_free(&group));
    MUST(MPI_Session_finalize(&session));
#endif
}

int main(int count, char **arguments)
{
    (void)count;
    words = arguments;
    if (wants("before"))
        write_to("before", 20);
    if (wants("session"))
        run_in_session();
    else
        run_in_world();
    if (wants("after"))
        write_to("after", 30);
    return 0;
}
