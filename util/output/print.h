/* The command's output. A failure to write it ends the command. */
#ifndef IOSONDE_PRINT_H
#define IOSONDE_PRINT_H

#include "common/text.h"
#include "util/base/memory.h"

/* What has not been written yet. Append to it, and call print_pause now and then. */
extern struct buffer printed;

#define print(...) buffer_printf(&printed, __VA_ARGS__)

void print_flush(void);

/* From now on the output goes to that file. If this fails, it has said why. */
bool print_to(const char *path);

/* While this is set, print_pause leaves the output in `printed`, where it can still be changed. */
extern bool print_is_held;

static inline void print_pause(void)
{
    if (UNLIKELY(printed.size >= 60 << 10) && !print_is_held)
        print_flush();
}

enum { SCREEN_WIDTH = 100 };

/* Users' text as a paragraph that fits the screen. Later lines line up behind the label. */
void print_paragraph(const char *label, const char *text);

/* One line on the standard error, with users' text made safe. */
void complain(const char *format, ...) PRINTF_LIKE(1);

/* Room to write in. Take what was written with buffer_commit. */
static inline char *print_room(size_t size)
{
    char *room = buffer_reserve(&printed, size);
    return LIKELY(room) ? room : needed(NULL);
}

#endif
