#include "common/log/schema.h"

#include "common/hash.h"
#include "common/log/builtin.h"
#include "common/sys.h"
#include "common/text.h"

enum { MAX_COLUMNS = 6, MAX_NAME = 64 };

const char *const size_bucket_names[SIZE_BUCKETS] = {
    "0_100", "100_1K", "1K_10K",   "10K_100K", "100K_1M",
    "1M_4M", "4M_10M", "10M_100M", "100M_1G",  "1G_PLUS",
};

static const char *const kind_names[] = {
    "sum",     "min",   "max",       "histogram", "shapes", "top",
    "formula", "ratio", "unaligned", "alignment", NULL,
};
static const char *const unit_names[] = {"count", "bytes", "duration", "timestamp", "number", NULL};
static const char *const key_names[] = {"size", "errno", "number", "alignment", "time", NULL};
static const char *const role_rows[ROLE_COUNT] = {
    "F_IO_TIME", "F_OWN_TIME",     "BYTES_READ",  "BYTES_WRITTEN", "READS",
    "WRITES",    "FILE_ALIGNMENT", "FILE_REC_ID", ABSENT_ROW,
};

/* The module MPI has these instead. With no own time, it adds nothing to that of I/O. */
static const char *const communication_rows[ROLE_COUNT] = {[ROLE_TIME] = "F_COMM_TIME",
                                                           [ROLE_BYTES_READ] = "BYTES_RECEIVED",
                                                           [ROLE_BYTES_WRITTEN] = "BYTES_SENT"};

const struct module *schema_module(const struct schema *schema, const char *label)
{
    for (unsigned i = 0; i < schema->module_count; i++)
        if (!strcmp(schema->modules[i].label, label))
            return &schema->modules[i];
    return NULL;
}

/* Where `by_name` has the name, or has room for it. */
static size_t slot_of(const struct module *module, const char *name)
{
    size_t slot = hash_bytes(name, strlen(name)) % sizeof module->by_name;
    while (module->by_name[slot] && strcmp(module->rows[module->by_name[slot] - 1].name, name) != 0)
        slot = (slot + 1) % sizeof module->by_name;
    return slot;
}

unsigned module_row(const struct module *module, const char *name)
{
    unsigned number = module->by_name[slot_of(module, name)];
    return number ? number - 1 : NO_ROW;
}

static bool choose(const char *const names[], const char *name, uint8_t *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (!strcmp(names[*choice], name))
            return true;
    return false;
}

/* Names are printed as they are, in every format. */
static bool is_name(const char *name)
{
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-%/");
    return size > 0 && size < MAX_NAME && !name[size] && *name != '-';
}

static bool parse_terms(const struct module *module, struct row *row, char *terms)
{
    for (char *term; (term = strsep(&terms, " ")) && *term;) {
        bool negative = *term == '-';
        unsigned source = module_row(module, term + negative);
        if (source == NO_ROW || row->term_count == MAX_TERMS)
            return false;
        row->terms[row->term_count++] = (struct term){(uint8_t)source, negative};
    }
    return row->kind == ROW_ALIGNMENT || row->term_count >= (row->kind == ROW_RATIO ? 2 : 1);
}

static bool parse_argument(const struct module *module, struct row *row, char *argument)
{
    switch (row->kind) {
    case ROW_SUM:
    case ROW_SHAPES:
    case ROW_TOP:
        return true;
    case ROW_MIN:
    case ROW_MAX:
        row->owner = *argument ? argument : NULL;
        return !row->owner || is_name(row->owner);
    case ROW_HISTOGRAM:
        return strchr(row->name, '%') && choose(key_names, argument, &row->keys);
    default:
        return parse_terms(module, row, argument);
    }
}

/* row NAME KIND UNIT ARGUMENT DESCRIPTION */
static bool parse_row(struct module *module, char *columns[])
{
    if (module->row_count == MAX_ROWS)
        return false;
    struct row *row = &module->rows[module->row_count];
    row->hidden = columns[1][0] == '.';
    row->name = columns[1] + row->hidden;
    row->description = columns[5];
    if (!is_name(row->name) || !choose(kind_names, columns[2], &row->kind) ||
        !choose(unit_names, columns[3], &row->unit) || !parse_argument(module, row, columns[4]))
        return false;
    const char *const *names = module->layer == LAYER_MPI ? communication_rows : role_rows;
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (names[role] && !strcmp(row->name, names[role]))
            module->roles[role] = (uint8_t)module->row_count;
    module->row_count++;
    if (module_row(module, row->name) == NO_ROW)
        module->by_name[slot_of(module, row->name)] = (uint8_t)module->row_count;
    return true;
}

/* module LABEL PREFIX LAYER */
static bool parse_module(struct schema *schema, char *columns[])
{
    if (schema->module_count == MAX_MODULES || !is_name(columns[1]) || !is_name(columns[2]))
        return false;
    struct module *module = &schema->modules[schema->module_count++];
    module->label = columns[1];
    module->prefix = columns[2];
    module->layer = layer_find(columns[3], strlen(columns[3]));
    memset(module->roles, NO_ROW, sizeof module->roles);
    return true;
}

/* field MODULE GROUP WORD ROW, all numbers */
static bool parse_field(struct schema *schema, char *columns[])
{
    uint64_t number[4];
    for (unsigned i = 0; i < COUNT_OF(number); i++)
        if (!text_to_u64(columns[i + 1], &number[i]) || number[i] > UINT8_MAX)
            return false;
    if (number[0] >= schema->module_count)
        return false;
    struct module *module = &schema->modules[number[0]];
    if (module->field_count == MAX_FIELDS || number[3] >= module->row_count ||
        module->rows[number[3]].kind > ROW_TOP)
        return false;
    module->fields[module->field_count++] =
        (struct field){(uint8_t)number[1], (uint8_t)number[2], (uint8_t)number[3]};
    return true;
}

/* A log keeps only the text before the first field, so nothing else may be declared after that. */
static bool parse_line(struct schema *schema, char *line)
{
    char *columns[MAX_COLUMNS], *end = line + strlen(line);
    for (unsigned i = 0; i < MAX_COLUMNS; i++)
        columns[i] = line ? strsep(&line, "\t") : end;
    bool is_kept = (size_t)(end - schema->words.data) <= schema->source.size;
    if (!strcmp(columns[0], "module"))
        return is_kept && parse_module(schema, columns);
    if (!strcmp(columns[0], "row"))
        return is_kept && schema->module_count &&
               parse_row(&schema->modules[schema->module_count - 1], columns);
    return strcmp(columns[0], "field") != 0 || parse_field(schema, columns);
}

/* Where a layer has a module of variables, the bytes of its files only repeat theirs. */
static void drop_repeated_bytes(struct schema *schema)
{
    struct module *end = schema->modules + schema->module_count;
    unsigned with_variables = 0;
    for (const struct module *module = schema->modules; module != end; module++)
        with_variables |= module->roles[ROLE_FILE_ID] != NO_ROW ? BIT(module->layer) : 0;
    for (struct module *module = schema->modules; module != end; module++)
        if (with_variables & BIT(module->layer) && module->roles[ROLE_READS] == NO_ROW)
            module->roles[ROLE_BYTES_READ] = module->roles[ROLE_BYTES_WRITTEN] = NO_ROW;
}

static bool parse_text(struct schema *schema, const char *text, size_t size, struct error *error)
{
    if (schema->source.failed || !buffer_append(&schema->words, text, size))
        return error_set(error, "out of memory");
    buffer_text(&schema->words);
    char *rest = schema->words.data;
    for (unsigned number = 1; rest; number++)
        if (!parse_line(schema, strsep(&rest, "\n")))
            return error_set(error, "line %u of its counter table is malformed", number);
    drop_repeated_bytes(schema);
    return true;
}

/* Takes over `source`. */
static struct schema *create(struct buffer source, const char *text, size_t size,
                             struct error *error)
{
    struct schema *schema = sys_allocate(sizeof *schema);
    if (!schema) {
        buffer_free(&source);
        error_set(error, "out of memory");
        return NULL;
    }
    schema->source = source;
    if (parse_text(schema, text, size, error))
        return schema;
    schema_destroy(schema);
    return NULL;
}

struct schema *schema_parse(const char *text, size_t size, struct error *error)
{
    const char *fields = size ? memmem(text, size, "\nfield\t", 7) : NULL;
    struct buffer source = {0};
    buffer_append(&source, text, fields ? (size_t)(fields - text) + 1 : size);
    return create(source, text, size, error);
}

struct schema *schema_parse_builtin(void)
{
    struct error ignored;
    struct buffer borrowed = {.data = (char *)builtin_schema, .size = builtin_logged_size};
    return create(borrowed, builtin_terse_schema, strlen(builtin_terse_schema), &ignored);
}

/* The latest first. */
static struct schema *retired[4];

void schema_remember(struct schema *schema, const void *origin, size_t size)
{
    buffer_append(&schema->origin, origin, size);
}

struct schema *schema_recall(const void *origin, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(retired); i++) {
        struct schema *schema = __atomic_exchange_n(&retired[i], NULL, __ATOMIC_ACQUIRE);
        if (schema && schema->origin.size == size && !memcmp(schema->origin.data, origin, size))
            return schema;
        schema_destroy(__atomic_exchange_n(&retired[i], schema, __ATOMIC_ACQ_REL));
    }
    return NULL;
}

void schema_destroy(struct schema *schema)
{
    for (size_t i = 0; schema && schema->origin.size && i < COUNT_OF(retired); i++)
        schema = __atomic_exchange_n(&retired[i], schema, __ATOMIC_ACQ_REL);
    if (!schema)
        return;
    buffer_free(&schema->origin);
    buffer_free(&schema->source);
    buffer_free(&schema->words);
    sys_release(schema, sizeof *schema);
}

bool schema_equal(const struct schema *a, const struct schema *b)
{
    return a->source.size == b->source.size &&
           (!a->source.size || !memcmp(a->source.data, b->source.data, a->source.size));
}
