/* The runtime inside a program, from libiosonde.a. It is made of the same objects as the shared
 * one, with each wrapper renamed to iosonde_wrap_NAME. doc/architecture.md has the whole scheme. */
#ifndef IOSONDE_LINKED_H
#define IOSONDE_LINKED_H

/* What the linker has found takes the place of dlsym. It gathers these in one section. */
struct linked_symbol {
    const char *name;
    void *address;
};

#define LINKED_SYMBOL(name, symbol, strength)                                              \
    extern char linked_##name[] __asm__(symbol) strength;                                  \
    __attribute__((used, retain,                                                           \
                   section("iosonde_symbols"))) static struct linked_symbol row_##name = { \
        #name, linked_##name};

/* The first kind makes the linker take it from its archive. The second may be NULL. */
#define NEEDED_SYMBOL(name, symbol) LINKED_SYMBOL(name, symbol, )
#define OPTIONAL_SYMBOL(name, symbol) LINKED_SYMBOL(name, symbol, __attribute__((weak)))

#ifdef __x86_64__
#define LANDING "endbr64\n"
#define JUMP "jmp "
#define JUMP_IF_CALLED_BELOW(limit, target) \
    "lea " limit "(%rip), %r11\n cmp %r11, (%rsp)\n jb " target "\n"
#else
#define LANDING "hint #34\n"
#define JUMP "b "
#define JUMP_IF_CALLED_BELOW(limit, target)                                                    \
    "adrp x16, " limit "\n add x16, x16, :lo12:" limit "\n cmp x30, x16\n b.hs 1f\n b " target \
    "\n1:"
#endif

/* A function that leaves the registers and the stack as they are, whatever its prototype. */
#define FRAMELESS(binding, symbol, body)                                                \
    __asm__(".pushsection .text\n.balign 16\n" binding " " symbol "\n.type " symbol     \
            ", %function\n" symbol ":\n" LANDING body "\n.size " symbol ", . - " symbol \
            "\n.popsection\n");

/* Where libc is shared: its own definition of a name, or that of a tool in between. */
void *iosonde_find_shared(const char *name);

#endif
