/* Makes every kind of MPI-IO call, each kind on a file of its own, and prints what the log must
 * say. The argument names one part; without it, the parts that suit any number of ranks run. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "ranks.h"

/* The standard ABI does not name its implementation. MPICH is the one that has been tried. */
#if defined MPICH || defined MPI_ABI_VERSION
#define HAS_ROMIO
#endif

/* The log has the usual bits of MPI_MODE_CREATE | MPI_MODE_RDWR under every ABI. */
enum { LOGGED_MODE = 1 | 8 };

enum { INTS = 250, BYTES = INTS * sizeof(int), MANY = 20 };

static int data[MANY * INTS];
static MPI_Status status;
static MPI_Request request;

#define BLOCK data, INTS, MPI_INT

/* A status that MPI leaves alone must not be taken for a count. */
static MPI_Status *stale(void)
{
    return memset(&status, 0x11, sizeof status);
}

static MPI_File open_on(MPI_Comm comm, const char *name, MPI_Info info)
{
    MPI_File file;
    MUST(MPI_File_open(comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file));
    return file;
}

static MPI_Offset own_start(void)
{
    return (MPI_Offset)rank * (MPI_Offset)sizeof data;
}

static MPI_File open_shared(const char *name)
{
    MPI_File file = open_on(MPI_COMM_WORLD, name, MPI_INFO_NULL);
    MUST(MPI_File_seek(file, own_start(), MPI_SEEK_SET));
    return file;
}

static void turn_to_reading(MPI_File file)
{
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_seek(file, own_start(), MPI_SEEK_SET));
}

/* Every rank has written `calls` blocks, and read them. */
static void close_expecting(MPI_File file, const char *name, const char *style, int calls)
{
    int all = calls * ranks;
    MUST(MPI_File_close(&file));
    EXPECT(name, "MPIIO_%s_WRITES=%d MPIIO_%s_READS=%d", style, all, style, all);
    EXPECT(name, "MPIIO_BYTES_WRITTEN=%d MPIIO_BYTES_READ=%d", all * BYTES, all * BYTES);
    EXPECT(name, "MPIIO_SIZE_WRITE_AGG_100_1K=%d MPIIO_SIZE_READ_AGG_100_1K=%d", all, all);
    EXPECT(name, "MPIIO_MAX_WRITE_TIME_SIZE=%d MPIIO_MAX_READ_TIME_SIZE=%d", BYTES, BYTES);
    EXPECT(name, "MPIIO_ACCESS1_ACCESS=%d MPIIO_ACCESS1_COUNT=%d", BYTES, 2 * all);
    EXPECT(name, "MPIIO_%s_OPENS=%d MPIIO_CLOSES=%d MPIIO_RW_SWITCHES=%d",
           ranks > 1 ? "COLL" : "INDEP", ranks, ranks, ranks);
    EXPECT(name, "MPIIO_MODE=%d MPIIO_FAILED_CALLS=0 MPIIO_UNCONFIRMED=0 POSIX_BYTES_WRITTEN=%d",
           LOGGED_MODE, all * BYTES);
}

static void independent(void)
{
    MPI_File file = open_shared("independent");
    MUST(MPI_File_write(file, BLOCK, stale()));
    MUST(MPI_File_write_at(file, own_start() + BYTES, BLOCK, MPI_STATUS_IGNORE));
    MUST(MPI_File_sync(file));
    turn_to_reading(file);
    MUST(MPI_File_read(file, BLOCK, MPI_STATUS_IGNORE));
    MUST(PMPI_File_read_at(file, own_start(), BLOCK, stale()));
    close_expecting(file, "independent", "INDEP", 2);
    EXPECT("independent", "MPIIO_SYNCS=%d MPIIO_SEEKS=%d MPIIO_HINTS=0", ranks, 2 * ranks);
}

static void collective(void)
{
    MPI_File file = open_shared("collective");
    MUST(MPI_File_write_all(file, BLOCK, stale()));
    MUST(MPI_File_write_at_all(file, own_start() + BYTES, BLOCK, MPI_STATUS_IGNORE));
    turn_to_reading(file);
    MUST(MPI_File_read_all(file, BLOCK, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at_all(file, own_start(), BLOCK, stale()));
    close_expecting(file, "collective", "COLL", 2);
}

static void split(void)
{
    MPI_File file = open_shared("split");
    MUST(MPI_File_write_all_begin(file, BLOCK));
    MUST(MPI_File_write_all_end(file, data, stale()));
    MUST(MPI_File_write_at_all_begin(file, own_start() + BYTES, BLOCK));
    MUST(MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE));
    turn_to_reading(file);
    MUST(MPI_File_read_all_begin(file, BLOCK));
    MUST(MPI_File_read_all_end(file, data, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at_all_begin(file, own_start(), BLOCK));
    MUST(MPI_File_read_at_all_end(file, data, stale()));
    close_expecting(file, "split", "SPLIT", 2);
}

static void rewind_shared(MPI_File file)
{
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
}

static void shared_pointer(void)
{
    MPI_File file = open_shared("shared");
    MUST(MPI_File_write_shared(file, BLOCK, stale()));
    rewind_shared(file);
    MUST(MPI_File_read_shared(file, BLOCK, stale()));
    close_expecting(file, "shared", "INDEP", 1);

    file = open_shared("ordered");
    MUST(MPI_File_write_ordered(file, BLOCK, stale()));
    rewind_shared(file);
    MUST(MPI_File_read_ordered(file, BLOCK, stale()));
    close_expecting(file, "ordered", "COLL", 1);

    file = open_shared("split-ordered");
    MUST(MPI_File_write_ordered_begin(file, BLOCK));
    MUST(MPI_File_write_ordered_end(file, data, stale()));
    rewind_shared(file);
    MUST(MPI_File_read_ordered_begin(file, BLOCK));
    MUST(MPI_File_read_ordered_end(file, data, stale()));
    close_expecting(file, "split-ordered", "SPLIT", 1);
}

#define AWAIT(call) (MUST(call), MUST(MPI_Wait(&request, stale())))

static void non_blocking(void)
{
    MPI_File file = open_shared("non-blocking");
    AWAIT(MPI_File_iwrite(file, BLOCK, &request));
    AWAIT(MPI_File_iwrite_all(file, BLOCK, &request));
    AWAIT(MPI_File_iwrite_at(file, own_start(), BLOCK, &request));
    AWAIT(MPI_File_iwrite_at_all(file, own_start(), BLOCK, &request));
    AWAIT(MPI_File_iwrite_shared(file, BLOCK, &request));
    rewind_shared(file);
    turn_to_reading(file);
    AWAIT(MPI_File_iread(file, BLOCK, &request));
    AWAIT(MPI_File_iread_all(file, BLOCK, &request));
    AWAIT(MPI_File_iread_at(file, own_start(), BLOCK, &request));
    AWAIT(MPI_File_iread_at_all(file, own_start(), BLOCK, &request));
    AWAIT(MPI_File_iread_shared(file, BLOCK, &request));
    close_expecting(file, "non-blocking", "NB", 5);
}

static void large_counts(void)
{
#if MPI_VERSION >= 4
    MPI_File file = open_shared("large");
    MUST(MPI_File_write_c(file, BLOCK, stale()));
    MUST(MPI_File_write_at_all_c(file, own_start(), BLOCK, stale()));
    MUST(MPI_File_write_all_begin_c(file, BLOCK));
    MUST(MPI_File_write_all_end(file, data, stale()));
    AWAIT(MPI_File_iread_at_c(file, own_start(), BLOCK, &request));
    MUST(MPI_File_close(&file));
    EXPECT("large", "MPIIO_INDEP_WRITES=%d MPIIO_COLL_WRITES=%d MPIIO_SPLIT_WRITES=%d", ranks,
           ranks, ranks);
    EXPECT("large", "MPIIO_NB_READS=%d MPIIO_BYTES_WRITTEN=%d MPIIO_BYTES_READ=%d", ranks,
           3 * ranks * BYTES, ranks * BYTES);
#endif
}

/* The ranks' ints take turns in the file. */
static void views_and_hints(void)
{
    MPI_Info info;
    MPI_Datatype spaced;
    MPI_Offset size;
    MUST(MPI_Info_create(&info));
    MUST(MPI_Type_create_resized(MPI_INT, 0, ranks * (MPI_Aint)sizeof(int), &spaced));
    MUST(MPI_Type_commit(&spaced));
    MPI_File file = open_on(MPI_COMM_WORLD, "views", info);
    MUST(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    MUST(MPI_File_set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, spaced, "native", info));
    MUST(MPI_File_write_all(file, BLOCK, stale()));
    MUST(MPI_File_set_size(file, (MPI_Offset)ranks * BYTES));
    MUST(MPI_File_get_size(file, &size));
    MUST(MPI_File_read_at_all(file, 0, BLOCK, stale()));
    MUST(MPI_Type_free(&spaced));
    close_expecting(file, "views", "COLL", 1);
    EXPECT("views", "MPIIO_VIEWS=%d MPIIO_HINTS=%d MPIIO_RESIZES=%d MPIIO_OTHER_META_CALLS=%d",
           2 * ranks, 2 * ranks, ranks, ranks);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(rank ? MPI_SUCCESS : MPI_File_delete("views", MPI_INFO_NULL));
    EXPECT("views", "MPIIO_DELETES=%d", 1);
}

/* Only the last rank has anything to write. */
static void empty_calls(void)
{
    int count = rank == ranks - 1 ? INTS : 0;
    MPI_File file = open_shared("empty");
    MUST(MPI_File_write(file, data, count, MPI_INT, stale()));
    MUST(MPI_File_write_all(file, data, count, MPI_INT, stale()));
    MUST(MPI_File_write_ordered(file, data, count, MPI_INT, stale()));
    MUST(MPI_File_write_all_begin(file, data, count, MPI_INT));
    MUST(MPI_File_write_all_end(file, data, stale()));
    AWAIT(MPI_File_iwrite(file, data, count, MPI_INT, &request));
    MUST(MPI_File_read(file, data, 0, MPI_INT, stale()));
    MUST(MPI_File_read_all(file, data, 0, MPI_INT, stale()));
    MUST(MPI_File_close(&file));
    EXPECT("empty", "MPIIO_BYTES_WRITTEN=%d MPIIO_SIZE_WRITE_AGG_0_100=%d", 5 * BYTES,
           5 * (ranks - 1));
    EXPECT("empty", "MPIIO_BYTES_READ=0 MPIIO_SIZE_READ_AGG_0_100=%d", 2 * ranks);
}

/* ---- The parts for one rank */

enum form { WAIT, TEST, WAITANY, TESTANY, WAITALL, TESTALL, WAITSOME, TESTSOME, FORMS };

static void complete_some(enum form form, int count, MPI_Request *requests, MPI_Status *statuses)
{
    int flag, indices[MANY], first = 0;
    while (requests[first] == MPI_REQUEST_NULL)
        first++;
#ifdef HAS_ROMIO /* 4 and 5 abort if a file's request ends here while others are pending */
    if (form == TESTALL) {
        requests += first;
        count = 1;
    }
#endif
    MUST(form == WAIT       ? MPI_Wait(&requests[first], statuses)
         : form == TEST     ? MPI_Test(&requests[first], &flag, statuses)
         : form == WAITANY  ? MPI_Waitany(count, requests, indices, statuses)
         : form == TESTANY  ? MPI_Testany(count, requests, indices, &flag, statuses)
         : form == WAITALL  ? MPI_Waitall(count, requests, statuses)
         : form == TESTALL  ? MPI_Testall(count, requests, &flag, statuses)
         : form == WAITSOME ? MPI_Waitsome(count, requests, &flag, indices, statuses)
                            : MPI_Testsome(count, requests, &flag, indices, statuses));
}

/* Writes of different sizes, among a null request and a message. Returns their bytes. */
static int write_and_complete(MPI_File file, enum form form, int count, MPI_Status *statuses)
{
    MPI_Request requests[MANY] = {MPI_REQUEST_NULL};
    int bytes = 0, message;
    MUST(MPI_Irecv(&message, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]));
    MUST(MPI_Send(data, 1, MPI_INT, 0, 0, MPI_COMM_SELF));
    for (int i = 2; i < count; bytes += 10 * i++)
        MUST(MPI_File_iwrite_at(file, bytes, data, 10 * i, MPI_BYTE, &requests[i]));
    for (int i = 0; i < count; i++)
        for (int polls = 0; requests[i] != MPI_REQUEST_NULL; polls++) {
            pause_after(polls);
            complete_some(form, count, requests, statuses);
        }
    return bytes;
}

static void completions(void)
{
    for (enum form form = 0; form < FORMS; form++) {
        MPI_Status statuses[MANY];
        char name[32];
        snprintf(name, sizeof name, "form-%d", form);
        MPI_File file = open_on(MPI_COMM_SELF, name, MPI_INFO_NULL);
        int bytes = write_and_complete(file, form, 5, statuses);
        bytes += write_and_complete(file, form, 5, MPI_STATUSES_IGNORE);
        bytes += write_and_complete(file, form, MANY, MPI_STATUSES_IGNORE);
        MUST(MPI_File_close(&file));
        EXPECT(name, "MPIIO_NB_WRITES=%d MPIIO_BYTES_WRITTEN=%d POSIX_BYTES_WRITTEN=%d",
               3 + 3 + MANY - 2, bytes, bytes);
        EXPECT(name, "MPIIO_UNCONFIRMED=%d", 0);
    }
}

/* The message is too long, which is no fault of the file. */
static void failing_message(void)
{
    MPI_Request requests[2];
    int message;
    MPI_File file = open_on(MPI_COMM_SELF, "beside-failure", MPI_INFO_NULL);
    MUST(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    MUST(MPI_File_iwrite(file, BLOCK, &requests[0]));
    MUST(MPI_Isend(data, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &request));
    MUST(MPI_Irecv(&message, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]));
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
    MUST(MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
    EXPECT("beside-failure", "MPIIO_BYTES_WRITTEN=%d MPIIO_FAILED_CALLS=0", BYTES);
}

enum { THREADS = 4, THREAD_WRITES = 2000 };

/* MPI gives the handle of one thread's finished request to the next thread that asks. */
static void *write_in_thread(void *own)
{
    MPI_File *file = own;
    MPI_Offset size;
    MPI_Request pending;
    MUST(MPI_File_get_size(*file, &size));
    for (int i = 0; i < THREAD_WRITES; i++) {
        MUST(MPI_File_iwrite_at(*file, 0, data, (int)size, MPI_BYTE, &pending));
        MUST(MPI_Wait(&pending, MPI_STATUS_IGNORE));
    }
    return NULL;
}

static void threads(void)
{
    pthread_t writers[THREADS];
    MPI_File files[THREADS];
    for (int i = 0; i < THREADS; i++) {
        char name[32];
        snprintf(name, sizeof name, "thread-%d", i);
        files[i] = open_on(MPI_COMM_SELF, name, MPI_INFO_NULL);
        MUST(MPI_File_set_size(files[i], i + 1));
#ifdef __SANITIZE_THREAD__ /* it crashes in the threads of glibc's AIO, which this mode avoids */
        MUST(MPI_File_set_atomicity(files[i], 1));
#endif
        EXPECT(name, "MPIIO_NB_WRITES=%d MPIIO_BYTES_WRITTEN=%d", THREAD_WRITES,
               THREAD_WRITES * (i + 1));
    }
    for (int i = 0; i < THREADS; i++)
        REQUIRE(!pthread_create(&writers[i], NULL, write_in_thread, &files[i]));
    for (int i = 0; i < THREADS; i++)
        pthread_join(writers[i], NULL);
    for (int i = 0; i < THREADS; i++)
        MUST(MPI_File_close(&files[i]));
}

static void driver_prefix(void)
{
    MPI_File file = open_on(MPI_COMM_SELF, "ufs:prefixed", MPI_INFO_NULL);
    MUST(MPI_File_write(file, BLOCK, stale()));
    MUST(MPI_File_close(&file));
    EXPECT(access("prefixed", F_OK) ? "ufs:prefixed" : "prefixed",
           "MPIIO_BYTES_WRITTEN=%d POSIX_BYTES_WRITTEN=%d", BYTES, BYTES);
}

static void unconfirmed(void)
{
    MPI_File file = open_on(MPI_COMM_SELF, "freed", MPI_INFO_NULL);
    MUST(MPI_File_iwrite(file, BLOCK, &request));
#ifndef HAS_ROMIO /* which makes no progress in this call */
    for (int is_done = 0, polls = 0; !is_done; pause_after(polls++))
        MUST(MPI_Request_get_status(request, &is_done, stale()));
#endif
    MUST(MPI_Request_free(&request));
    MUST(MPI_File_close(&file));
    EXPECT("freed", "MPIIO_NB_WRITES=1 MPIIO_BYTES_WRITTEN=%d MPIIO_UNCONFIRMED=1", BYTES);
}

static void short_reads(void)
{
    MPI_File file = open_on(MPI_COMM_SELF, "short", MPI_INFO_NULL);
    MUST(MPI_File_write(file, BLOCK, stale()));
    MUST(MPI_File_read_at(file, BYTES - 40, BLOCK, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at(file, BYTES, BLOCK, stale()));
    MUST(MPI_File_seek_shared(file, BYTES - 20, MPI_SEEK_SET));
    MUST(MPI_File_read_shared(file, BLOCK, stale()));
#ifdef HAS_ROMIO /* Open MPI 4.1 never ends a non-blocking read that is short */
    AWAIT(MPI_File_iread_at(file, BYTES - 8, BLOCK, &request));
#else
    MUST(MPI_File_read_at_all(file, BYTES - 8, BLOCK, stale()));
#endif
    MUST(MPI_File_close(&file));
    EXPECT("short", "MPIIO_BYTES_READ=%d MPIIO_SIZE_READ_AGG_0_100=4", 40 + 20 + 8);
}

/* The ranks' elements alternate, so that MPI reads collectively. Each rank has 100 in the file.
 */
static void past_the_end(void)
{
    MPI_Datatype spaced;
    MPI_File file = open_on(MPI_COMM_WORLD, "past", MPI_INFO_NULL);
    MUST(MPI_File_set_size(file, (MPI_Offset)ranks * 400));
    MUST(MPI_File_read_at_all(file, (MPI_Offset)ranks * 400 - 6, BLOCK, stale()));
    MUST(MPI_Type_create_resized(MPI_INT, 0, (MPI_Aint)ranks * 4, &spaced));
    MUST(MPI_Type_commit(&spaced));
    MUST(MPI_File_read_at(file, (MPI_Offset)ranks * 400 - 8, data, 9, spaced, stale()));
    MUST(MPI_File_set_view(file, (MPI_Offset)rank * 4, MPI_INT, spaced, "native", MPI_INFO_NULL));
    MUST(MPI_Type_free(&spaced));
    MUST(MPI_File_read_all(file, data, 60, MPI_INT, stale()));
    MUST(MPI_File_read_all(file, BLOCK, stale())); /* 40 */
    MUST(MPI_File_read_all(file, BLOCK, stale()));
    MUST(MPI_File_read_at(file, 90, BLOCK, stale()));
    MUST(MPI_File_seek(file, 80, MPI_SEEK_SET));
    MUST(MPI_File_seek(file, 15, MPI_SEEK_CUR));
#ifdef HAS_ROMIO /* as in short_reads */
    MUST(MPI_File_read_all_begin(file, BLOCK));
    MUST(MPI_File_read_all_end(file, data, stale()));
    AWAIT(MPI_File_iread_at_all(file, 98, BLOCK, &request));
#else
    MUST(MPI_File_read_all(file, BLOCK, stale()));
    MUST(MPI_File_read_at_all(file, 98, BLOCK, stale()));
#endif
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_set_size(file, (MPI_Offset)ranks * 4));
    MUST(MPI_File_read_at_all(file, 0, data, 50, MPI_INT, stale()));
    MUST(MPI_File_close(&file));
    EXPECT("past", "MPIIO_BYTES_READ=%d", ranks * (6 + 8 + 4 * (60 + 40 + 10 + 5 + 2 + 1)));
}

/* /dev/null never looks at the bytes, so they cost nothing. */
static void huge_type(void)
{
    const long long size = 5LL << 30;
    MPI_Datatype huge;
    MPI_File file;
    void *zeroes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(zeroes != MAP_FAILED);
    MUST(MPI_Type_contiguous((int)(size / sizeof(double)), MPI_DOUBLE, &huge));
    MUST(MPI_Type_commit(&huge));
    MUST(MPI_File_open(MPI_COMM_SELF, "/dev/null", MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
    MUST(MPI_File_write_at(file, 0, zeroes, 1, huge, MPI_STATUS_IGNORE));
    MUST(MPI_Type_free(&huge));
    MPI_File_close(&file); /* its fsync may fail */
    EXPECT("dev/*", "MPIIO_BYTES_WRITTEN=%lld MPIIO_SIZE_WRITE_AGG_1G_PLUS=1", size);
}

/* Every other int, which ROMIO reads by sieving one large block. */
static void sieving(void)
{
    MPI_Datatype spaced;
    MPI_File file = open_on(MPI_COMM_SELF, "sieved", MPI_INFO_NULL);
    MUST(MPI_File_write(file, data, 2 * INTS, MPI_INT, stale()));
    MUST(MPI_Type_vector(INTS, 1, 2, MPI_INT, &spaced));
    MUST(MPI_Type_commit(&spaced));
    MUST(MPI_File_set_view(file, 0, MPI_INT, spaced, "native", MPI_INFO_NULL));
    MUST(MPI_File_read(file, BLOCK, stale()));
    MUST(MPI_Type_free(&spaced));
    MUST(MPI_File_close(&file));
    EXPECT("sieved", "MPIIO_BYTES_READ=%d MPIIO_LOWER_WRITE_BYTES=%d", BYTES, 2 * BYTES);
}

static int failures;

/* A run without the library must print the same. */
static void show_result(int result, int line)
{
    int class;
    MUST(MPI_Error_class(result, &class));
    fprintf(stderr, "line %d: class %d\n", line, class);
    failures += class != MPI_SUCCESS;
}

#define TRY(call) show_result(call, __LINE__)

static void bad_arguments(void)
{
    MPI_File file;
    MUST(MPI_File_open(MPI_COMM_SELF, "bad", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                       &file));
    TRY(MPI_File_write(file, data, 1, MPI_DATATYPE_NULL, stale()));
    TRY(MPI_File_write_all(file, data, 0, MPI_DATATYPE_NULL, stale()));
    TRY(MPI_File_iwrite(file, data, 1, MPI_DATATYPE_NULL, &request));
    TRY(MPI_File_write_all_begin(file, data, 1, MPI_DATATYPE_NULL));
    TRY(MPI_File_write(file, data, -1, MPI_INT, stale()));
    TRY(MPI_File_read(file, BLOCK, stale()));
    TRY(MPI_File_seek(file, 0, -7));
    TRY(MPI_File_set_view(file, 0, MPI_DATATYPE_NULL, MPI_INT, "native", MPI_INFO_NULL));
    TRY(MPI_File_write(file, BLOCK, NULL)); /* not MPICH's MPI_STATUS_IGNORE, but it works */
    MUST(MPI_File_close(&file));
    EXPECT("bad", "MPIIO_FAILED_CALLS=%d MPIIO_INDEP_WRITES=1 MPIIO_BYTES_WRITTEN=%d", failures,
           BYTES);
    EXPECT("bad", "MPIIO_INDEP_READS=%d MPIIO_NB_WRITES=0 MPIIO_VIEWS=0", 0);

#ifndef MPI_ABI_VERSION /* where MPICH 5.0 crashes */
    TRY(MPI_File_write(MPI_FILE_NULL, BLOCK, stale()));
#endif
    TRY(MPI_File_open(MPI_COMM_SELF, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    EXPECT("absent", "MPIIO_INDEP_OPENS=0 MPIIO_FAILED_CALLS=1 MPIIO_FAILED_CLASS_%d=1",
           MPI_ERR_NO_SUCH_FILE);
}

static const struct {
    const char *part;
    void (*run)(void);
} steps[] = {
    {"styles", independent},     {"styles", collective},       {"styles", split},
    {"styles", shared_pointer},  {"styles", non_blocking},     {"styles", large_counts},
    {"styles", views_and_hints}, {"styles", empty_calls},      {"corners", completions},
    {"corners", unconfirmed},    {"corners", short_reads},     {"corners", huge_type},
    {"corners", sieving},        {"corners", failing_message}, {"corners", driver_prefix},
    {"threads", threads},        {"errors", bad_arguments},    {"past", past_the_end},
};

int main(int count, char **words)
{
    const char *part = count > 1 ? words[1] : "styles";
    start_mpi(strcmp(part, "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (!strcmp(steps[i].part, part))
            steps[i].run();
    return MPI_Finalize();
}
