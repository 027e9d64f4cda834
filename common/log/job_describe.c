/* What a process knows of itself: its command, user, host and job. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/log/job.h"
#include "common/text.h"

/* With the limits in job.c, this keeps the job within one chunk. */
enum { MAX_COMMAND_SIZE = 16 << 10 };

static const char *const job_id_variables[] = {
    JOBID_ENV, "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID",
};

/* Not getpwuid: that loads libraries into the application, and may ask a server. */
static void look_up_user(char *name, size_t size)
{
    struct buffer accounts = {0};
    char uid[16];
    snprintf(uid, sizeof uid, "%u", getuid());
    snprintf(name, size, "%s", uid);
    buffer_append_file(&accounts, "/etc/passwd", 64 << 10);
    buffer_text(&accounts);
    for (char *rest = accounts.data, *line; (line = strsep(&rest, "\n"));) {
        const char *account = strsep(&line, ":");
        strsep(&line, ":");
        const char *number = strsep(&line, ":");
        if (line && !strcmp(number, uid)) {
            snprintf(name, size, "%s", account);
            break;
        }
    }
    buffer_free(&accounts);
}

void job_user_name(char *name, size_t size)
{
    const char *known = secure_getenv("LOGNAME");
    if (!known || !*known)
        known = secure_getenv("USER");
    if (known && *known)
        snprintf(name, size, "%s", known);
    else
        look_up_user(name, size);
}

static void describe_command(struct job *job, const struct buffer *arguments)
{
    struct buffer *facts = &job->facts;
    size_t limit = facts->size + MAX_COMMAND_SIZE;
    buffer_append_text(facts, "command=");
    for (size_t at = 0; at < arguments->size && facts->size <= limit;
         at += strlen(arguments->data + at) + 1) {
        buffer_append_text(facts, at ? " " : "");
        text_append_shell_word(facts, arguments->data + at);
    }
    if (facts->size > limit) {
        facts->size = limit;
        buffer_append_text(facts, " ...");
    }
    buffer_append(facts, "", 1);
}

static const char *scheduler_job_id(void)
{
    const char *id = NULL;
    for (size_t i = 0; !(id && *id) && i < COUNT_OF(job_id_variables); i++)
        id = secure_getenv(job_id_variables[i]);
    return id ? id : "";
}

void job_describe(struct job *job, const struct buffer *arguments, const char *settings)
{
    struct utsname machine = {0};
    char user[64];
    uname(&machine);
    job_user_name(user, sizeof user);
    job_set_fact(job, "version", PACKAGE_VERSION);
    describe_command(job, arguments);
    job_set_fact(job, "user", user);
    buffer_printf(&job->facts, "uid=%u%c", getuid(), '\0');
    job_set_fact(job, "host", machine.nodename);
    job_set_fact(job, "job_id", scheduler_job_id());
    job_set_fact(job, "settings", settings);
}
