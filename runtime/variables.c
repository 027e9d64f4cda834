#include "runtime/variables.h"

#include "common/hash.h"

#define FOLDED_VARIABLES "<other variables>"

/* NULL if the claim is refused. A name that is too long is cut. */
static const struct spool_file *find_or_add(struct thread *thread, const struct spool_file *file,
                                            const char *variable, uint8_t flags, enum claim claim)
{
    char *text = thread->paths.resolved;
    char *end = stpcpy(mempcpy(text, file->name, file->name_size), ":");
    size_t room = sizeof thread->paths.resolved - (size_t)(end - text);
    end = mempcpy(end, variable, strnlen(variable, room));
    struct file_name name = file_name_of(file);
    name.name = text;
    name.size = (size_t)(end - text);
    name.id = hash_bytes(text, name.size);
    name.owner_size = file->name_size;
    name.flags = flags;
    return file_find_or_add(thread, &name, claim);
}

const struct spool_file *file_variable(struct thread *thread, const struct spool_file *file,
                                       const char *name)
{
    if (file->flags & (RECORD_FOLDED | RECORD_NOT_A_FILE | RECORD_VARIABLE))
        return file;
    const struct spool_file *variable = find_or_add(thread, file, name, RECORD_VARIABLE, FOR_FILE);
    if (!variable)
        variable = find_or_add(thread, file, FOLDED_VARIABLES, RECORD_VARIABLE | RECORD_OVERFLOW,
                               FOR_DIRECTORY);
    return variable ? variable : file_overflow(thread, file_name_of(file));
}

/* NULL unless it is one variable, in this thread's table. */
static struct spool_file *as_own(struct thread *thread, const struct spool_file *variable)
{
    struct spool_file *own = file_find(thread, variable->id, variable->name, variable->name_size);
    return own == variable && own->flags == RECORD_VARIABLE ? own : NULL;
}

void variable_rename(struct thread *thread, const struct spool_file *from,
                     const struct spool_file *to)
{
    struct spool_file *old = as_own(thread, from), *renamed = as_own(thread, to);
    if (!old || !renamed || renamed->records)
        return;
    struct spool_record *first = ref_get(&old->records);
    for (struct spool_record *record = first; record; record = ref_get(&record->next)) {
        ref_set(&record->file, renamed);
        record_cache_slot(thread, record->module, old)->file = NULL;
    }
    ref_set(&old->records, NULL);
    ref_set(&renamed->records, first);
}

static struct counted_shape *add_shape(struct target target, spool_ref *link,
                                       const struct shape *shape)
{
    struct counted_shape *added = lane_allocate(target.thread, sizeof *added, FOR_GROWTH);
    if (added) {
        added->shape = *shape;
        ref_set(link, added);
    }
    return added;
}

/* A newcomer replaces the rarest shape once as many calls as that one had were turned away. */
static struct counted_shape *replace_rarest(struct shapes *shapes, struct counted_shape *rarest,
                                            const struct shape *shape)
{
    if (!rarest || ++shapes->turned_away < rarest->count)
        return NULL;
    shapes->turned_away = 0;
    shapes->untallied += rarest->count;
    rarest->count = 0;
    rarest->shape = *shape;
    return rarest;
}

static struct counted_shape *place_for(struct target target, struct shapes *shapes,
                                       const struct shape *shape)
{
    struct counted_shape *rarest = NULL;
    spool_ref *link = &shapes->first;
    unsigned count = 0;
    for (struct counted_shape *known; (known = ref_get(link)); link = &known->next, count++) {
        if (known->shape.bytes == shape->bytes && shape_equals(&known->shape, shape))
            return known;
        if (!rarest || known->count < rarest->count)
            rarest = known;
    }
    struct counted_shape *added = count < SHAPES_EXACT ? add_shape(target, link, shape) : NULL;
    return added ? added : replace_rarest(shapes, rarest, shape);
}

void shapes_change(struct target target, struct shapes *shapes, const struct shape *shape)
{
    if (!shape->bytes) /* Darshan leaves zero out of its common values */
        return;
    struct counted_shape *place = place_for(target, shapes, shape);
    if (place) {
        place->count++;
        ref_set(&shapes->latest, place);
    } else {
        shapes->untallied++;
    }
}
