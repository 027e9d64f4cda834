/* iosonde doctor: why there is, or would be, no log. */
#include <limits.h>

#include "util/base/memory.h"
#include "util/command.h"
#include "util/doctor/doctor.h"
#include "util/launch/launch.h"

static bool check_installation(void)
{
    char library[PATH_MAX];
    if (!launch_find_library(library)) {
        verdict_problem("this installation has no library that can be preloaded");
        verdict_fix("install iosonde again, at a path without spaces or colons");
        return false;
    }
    verdict_fine("iosonde %s, with the library %s", PACKAGE_VERSION, library);
    return check_preload(library);
}

static void check_settings(struct settings *settings)
{
    buffer_text(&settings->warnings);
    char *rest = settings->warnings.data;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        verdict_problem("%s", line);
        verdict_fix("correct it; 'iosonde config' lists the settings");
    }
    if (!settings->layers) {
        verdict_problem("every layer is off, so every program is excluded by a setting");
        verdict_fix("change DISABLE, which comes from %s", settings->value[SET_DISABLE].source);
    }
    check_variables();
}

static int examine(const struct request *request)
{
    static struct settings settings;
    settings_load(&settings);
    bool is_preloaded = check_installation();
    check_settings(&settings);
    const char *directory = check_directories(&settings);
    if (request->operand_count)
        check_command(request->operands, &settings, is_preloaded);
    report_alignments(&settings);
    report_last_logs(&settings, directory);
    return verdict_problems() ? STATUS_FAILED : STATUS_DONE;
}

const struct command doctor_command = {
    .name = "doctor",
    .purpose = "check the installation, and say why a program gives no log",
    .operands = "[COMMAND...]",
    .most_operands = INT_MAX,
    .runs_operands = true,
    .details =
        "Checks the installation, the settings and the log's directory, and shows this machine's\n"
        "alignments and your last logs. With COMMAND it looks at the programs, and then RUNS it\n"
        "to see what happens, so give it a short job. The status is 1 if there is a problem.",
    .examples = "  iosonde doctor\n"
                "  iosonde doctor -- mpiexec -n 2 ./app\n",
    .run = examine,
};
