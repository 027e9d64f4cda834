/* The process's table of names. It only grows and takes no lock, so signals and forks are safe. */
#include "common/hash.h"
#include "common/text.h"
#include "common/user_names.h"
#include "modules/user/user.h"

#include <inttypes.h>
#include <stdio.h>

enum { OWN_NAMES = 3, SLOTS = 2 * MAX_NAMES, MAX_RECORDS = 8 * MAX_NAMES };

/* The file's id is the complement of the name's, so that no region is taken for a file. */
union stored_name {
    struct spool_file file;
    char with_name[sizeof(struct spool_file) + MAX_NAME + 2];
};

/* There is room for each thread that loses a race to enter one of our own names. */
static union stored_name entries[MAX_NAMES + 64 * OWN_NAMES];
static unsigned entries_taken, program_names;
static uint16_t slots[SLOTS]; /* an entry's number plus one */

/* The slot that has the id, or else the empty one where it belongs. */
static uint16_t *slot_of(uint64_t id, const struct spool_file **file)
{
    for (uint64_t at = id;; at++) {
        uint16_t number = __atomic_load_n(&slots[at % SLOTS], __ATOMIC_ACQUIRE);
        *file = number ? &entries[number - 1].file : NULL;
        if (!number || (*file)->id == ~id)
            return &slots[at % SLOTS];
    }
}

static bool take_one(unsigned *taken, unsigned limit, unsigned *number)
{
    return __atomic_load_n(taken, __ATOMIC_RELAXED) < limit &&
           (*number = __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED)) < limit;
}

/* NULL if the table is full. */
static const struct spool_file *enter(uint64_t id, const char *name, bool is_own)
{
    const struct spool_file *known;
    unsigned number;
    uint16_t *slot = slot_of(id, &known);
    if (known)
        return known;
    if ((!is_own && !take_one(&program_names, MAX_NAMES, &number)) ||
        !take_one(&entries_taken, COUNT_OF(entries), &number))
        return NULL;
    struct spool_file *file = &entries[number].file;
    file->id = ~id;
    file->flags = RECORD_NOT_A_FILE;
    file->name_size = (uint16_t)strlen(name);
    memcpy(entries[number].with_name + offsetof(struct spool_file, name), name, file->name_size);
    while (!known && !__atomic_compare_exchange_n(slot, &(uint16_t){0}, (uint16_t)(number + 1),
                                                  false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        slot = slot_of(id, &known);
    return known ? known : file;
}

static struct user_name own_name(const char *name)
{
    uint64_t id = hash_bytes(name, strlen(name));
    const struct spool_file *file = enter(id, name, true);
    return (struct user_name){.id = id, .file = file ? file : void_file};
}

struct user_name name_of_the_rest(void)
{
    return own_name("<annotations>");
}

static struct user_name folded(uint64_t id)
{
    return (struct user_name){id, own_name("<other names>").file, .is_folded = true};
}

/* Two names with one hash stay apart too: the later is folded. */
static struct user_name program_name(const char *name)
{
    uint64_t id = hash_bytes(name, strlen(name));
    const struct spool_file *file = enter(id, name, false);
    if (file && !strcmp(file->name, name))
        return (struct user_name){.id = id, .file = file};
    return folded(id);
}

struct user_name name_admit(struct thread *thread, struct user_name name)
{
    static unsigned records;
    const struct spool_file *file = name.file;
    unsigned number;
    if (record_cache_slot(thread, MODULE_USER, file)->file == file ||
        file_find(thread, file->id, file->name, file->name_size) ||
        take_one(&records, MAX_RECORDS, &number) || file == name_of_the_rest().file)
        return name;
    return folded(name.id);
}

bool user_copy_text(char *copy, size_t limit, const char *text, size_t size)
{
    size_t whole = strnlen(text, min_u64(size, limit + 1)), kept = min_u64(whole, limit);
    while (kept < whole && kept > limit - 3 && text_is_inside_character(text + kept))
        kept--;
    *(char *)mempcpy(copy, text, kept) = '\0';
    return kept == whole;
}

static bool is_printable(const char *text)
{
    for (size_t size; *text; text += size)
        if (!(size = *text >= ' ' && *text <= '~' ? 1 : text_character_size(text)))
            return false;
    return true;
}

struct user_name name_from_text(const char *text, size_t size)
{
    char copy[MAX_NAME + 1] = "";
    bool is_whole = text && user_copy_text(copy, MAX_NAME, text, size);
    struct user_name name = *copy ? program_name(copy) : own_name("<no name>");
    name.is_bad = !is_whole || !*copy || !is_printable(copy);
    return name;
}

struct user_name name_from_id(uint64_t id)
{
    char text[sizeof FOREIGN_ID_PREFIX + 24];
    const struct spool_file *file;
    slot_of(id, &file);
    if (file)
        return (struct user_name){.id = id, .file = file};
    snprintf(text, sizeof text, FOREIGN_ID_PREFIX "%" PRIu64 ">", id);
    struct user_name name = program_name(text);
    name.id = id;
    name.is_foreign = !name.is_folded;
    return name;
}
