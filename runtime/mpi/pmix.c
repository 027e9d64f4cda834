#include "runtime/mpi/pmix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/mpi/roll.h"

static int (*get)(const struct pmix_process *, const char *key, const struct pmix_option *, size_t,
                  struct pmix_datum **);
static int (*put)(uint8_t, const char *, struct pmix_datum *), (*commit)(void);
static struct pmix_process peer;
static bool is_signed;

/* Unless asked at once, the launcher would wait for a missing key to appear. */
static bool has_signed(int rank)
{
    struct pmix_option at_once = {PMIX_AT_ONCE, .value = {PMIX_FLAG_TYPE, {true}}};
    struct pmix_datum *value = NULL;
    char key[ROLL_KEY_SIZE];
    peer.rank = (uint32_t)rank;
    bool says_yes = get(&peer, roll_key(key, 0), &at_once, 1, &value) == PMIX_OK && value->flag;
    free(value);
    return says_yes;
}

/* After any other fence, what a node knows of the rest depends on what MPI has asked for. */
static bool collects_data(const struct pmix_option *options, size_t count)
{
    for (size_t i = 0; options && i < count; i++)
        if (!strcmp(options[i].key, PMIX_COLLECTS))
            return options[i].value.type == PMIX_NO_TYPE || options[i].value.flag;
    return false;
}

/* Each rank has keys of its own here, so all use the same one. */
static bool publish(bool is_willing)
{
    struct pmix_datum answer = {PMIX_FLAG_TYPE, {is_willing}};
    char key[ROLL_KEY_SIZE];
    return put(PMIX_TO_ALL, roll_key(key, 0), &answer) == PMIX_OK && commit() == PMIX_OK;
}

static void sign(const struct library_copy *copy)
{
    const char *job = secure_getenv("PMIX_NAMESPACE");
    put = library_symbol(copy, "PMIx_Put");
    commit = library_symbol(copy, "PMIx_Commit");
    get = library_symbol(copy, "PMIx_Get");
    if (!put || !commit || !get || !job)
        return;
    snprintf(peer.job, sizeof peer.job, "%s", job);
    is_signed = publish(true);
    if (is_signed)
        roll_note_signed(has_signed);
}

void pmix_withdraw(void)
{
    if (is_signed)
        publish(false);
    is_signed = false;
}

void pmix_before_fence(const struct library_copy *copy, const struct pmix_process *processes,
                       size_t process_count, const struct pmix_option *options, size_t option_count)
{
    bool is_of_all =
        !processes || !process_count || (process_count == 1 && processes->rank == PMIX_EVERY_RANK);
    if (is_of_all && collects_data(options, option_count) && roll_take_fence())
        sign(copy);
}
