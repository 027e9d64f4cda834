/* The calls about processes that a generated wrapper cannot express. */
#include <alloca.h>
#include <unistd.h>

#include "runtime/descriptors.h"
#include "runtime/wrapper.h"

/* These three become their vector forms, which are wrapped. */
enum list_form { WITH_PATH, WITH_SEARCH, WITH_VARIABLES };

static int exec_list(enum list_form form, const char *program, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char **words = alloca(count * sizeof *words);
    words[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        words[i] = va_arg(rest, char *);
    if (form == WITH_SEARCH)
        return execvp(program, words);
    return execve(program, words, form == WITH_VARIABLES ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, form)                                                     \
    int wrap_##name(const char *program, const char *first, ...) EXPORT_AS(name); \
    int wrap_##name(const char *program, const char *first, ...)                  \
    {                                                                             \
        va_list rest;                                                             \
        va_start(rest, first);                                                    \
        int result = exec_list(form, program, first, rest);                       \
        va_end(rest);                                                             \
        return result;                                                            \
    }

EXEC_LIST(execl, WITH_PATH)
EXEC_LIST(execlp, WITH_SEARCH)
EXEC_LIST(execle, WITH_VARIABLES)

static void *next_addresses[1];
FUNCTION_TABLE(vfork_function, "vfork\0", next_addresses, true);

void *prepare_vfork(void);

__attribute__((used)) void *prepare_vfork(void)
{
    descriptors_share();
    thread_prepare_vfork();
    return next_function(&vfork_function, next_addresses, 0);
}

/* The child returns first and ruins the caller's stack below it, so the wrapper must have no frame
 * of its own: it jumps to the real function. */
__asm__(".pushsection .text\n"
        ".globl vfork, __vfork\n"
        ".type vfork, %function\n"
        ".type __vfork, %function\n"
        "vfork:\n"
        "__vfork:\n"
#ifdef __x86_64__
        "    endbr64\n"
        "    push %rax\n"
        "    call prepare_vfork\n"
        "    pop %rcx\n"
        "    jmp *%rax\n"
#else
        "    hint #34\n"
        "    stp x29, x30, [sp, #-16]!\n"
        "    bl prepare_vfork\n"
        "    ldp x29, x30, [sp], #16\n"
        "    mov x16, x0\n"
        "    br x16\n"
#endif
        ".size vfork, . - vfork\n"
        ".size __vfork, . - __vfork\n"
        ".popsection\n");
