#include "common/output/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/log/writer.h"
#include "common/sys.h"
#include "common/text.h"

static const char *const launchers[] = {
    "mpiexec",
    "mpirun",
    "mpirun_rsh",
    "mpispawn",
    "hydra_pmi_proxy",
    "hydra_bstrap_proxy",
    "pmi_proxy",
    "orterun",
    "orted",
    "prterun",
    "prte",
    "prted",
    "srun",
    "slurmstepd",
    "flux",
    "flux-shell",
    "aprun",
    "jsrun",
    "palsd",
    "iosonde",
};

bool program_is_launcher(const char *name)
{
    size_t size = strcspn(name, "."); /* Debian has mpiexec.mpich */
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        if (strlen(launchers[i]) == size && !strncmp(name, launchers[i], size))
            return true;
    return false;
}

static uint64_t hash_of_log_settings(const struct settings *settings)
{
    const char *file = settings->value[SET_LOG_FILE].text;
    const char *directory = settings->value[SET_LOG_DIR].text;
    return hash_mix(hash_bytes(file, strlen(file))) ^ hash_bytes(directory, strlen(directory));
}

void session_describe(const struct session *session, const struct settings *settings,
                      char text[SESSION_TEXT_SIZE])
{
    snprintf(text, SESSION_TEXT_SIZE, SESSION_VARIABLE "=%" PRIx64 ":%x:%x:%x:%" PRIx64 ":%s",
             session->id, (unsigned)session->root_pid, (unsigned)session->rank,
             session->place.is_site, hash_of_log_settings(settings), session->place.path);
}

bool session_inherit(struct session *session, const struct settings *settings)
{
    enum { ID, PID, RANK, IS_SITE, SETTINGS, NUMBERS };
    uint64_t number[NUMBERS];
    char *text = secure_getenv(SESSION_VARIABLE);
    for (int i = 0; text && i < NUMBERS; i++) {
        number[i] = strtoull(text, &text, 16);
        text = *text == ':' ? text + 1 : NULL;
    }
    if (!text || *text != '/' || strlen(text) >= PATH_MAX || !number[ID] ||
        number[RANK] > INT32_MAX || number[SETTINGS] != hash_of_log_settings(settings))
        return false;
    session->id = number[ID];
    session->root_pid = (int)number[PID];
    session->rank = (int)number[RANK];
    session->place.is_site = number[IS_SITE];
    memcpy(session->place.path, text, strlen(text) + 1);
    return true;
}

void session_describe_job(struct job *job, const struct buffer *arguments,
                          const struct settings *settings, uint64_t start_ns)
{
    struct buffer text = {0};
    char off[LAYER_LIST_SIZE];
    settings_describe(settings, false, &text);
    job_describe(job, arguments, buffer_text(&text));
    job_set_fact(job, "layers_off", layers_list(DEFAULT_LAYERS & ~settings->layers, off));
    job->figures.value[JOB_START] = job->figures.value[JOB_END] = start_ns;
    job->figures.value[JOB_MEM_ALIGN] = settings->value[SET_MEM_ALIGN].number;
    job->figures.value[JOB_TRACE_TICK] =
        settings->value[SET_TRACE].number ? settings->value[SET_TRACE_TICK].number : 0;
    buffer_free(&text);
}

void session_mark_start(const struct session *session, const struct job *job)
{
    static struct log_writer writer;
    static char path[PATH_MAX];
    sys_unlink(place_beside(path, session->place.path, PARTIAL_SUFFIX));
    int fd = sys_open(path, O_WRONLY | O_CREAT | O_EXCL, LOG_MODE);
    log_writer_begin(&writer, fd, job, NULL);
    sys_close(fd);
    log_writer_free(&writer);
}
