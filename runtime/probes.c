#include "runtime/probes.h"

#include <link.h>
#include <sys/auxv.h>

#include "common/sys.h"
#include "common/text.h"
#include "runtime/next.h"

struct probe {
    uintptr_t *answer;
    const char *name;
    bool is_protected;
};

struct object {
    uintptr_t base, protected_start, protected_end;
    const ElfW(Dyn) * dynamic;
};

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(getauxval(AT_PAGESZ) - 1);
}

static uintptr_t number_at(const struct object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static const void *table_at(const struct object *object, ElfW(Sxword) tag)
{
    uintptr_t address = number_at(object, tag);
    return (const void *)(address < object->base ? address + object->base : address);
}

static bool is_of_library(const char *name)
{
    return text_starts_with(name + (*name == 'P'), "MPI_") || text_starts_with(name, "H5") ||
           text_starts_with(name, "nc");
}

static void find_probes(const struct object *object, struct buffer *probes)
{
    const ElfW(Rela) *relocations = table_at(object, DT_RELA);
    const ElfW(Sym) *symbols = table_at(object, DT_SYMTAB);
    const char *names = table_at(object, DT_STRTAB);
    size_t count = number_at(object, DT_RELASZ) / sizeof *relocations;
    for (size_t i = number_at(object, DT_RELACOUNT); i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uintptr_t at = object->base + relocations[i].r_offset;
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF)
            continue;
        struct probe probe = {(uintptr_t *)at, names + symbol->st_name,
                              at >= object->protected_start && at < object->protected_end};
        if (is_of_library(probe.name) && *probe.answer)
            buffer_append(probes, &probe, sizeof probe);
    }
}

static int search_object(struct dl_phdr_info *info, size_t size, void *probes)
{
    (void)size;
    struct object object = {.base = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &info->dlpi_phdr[i];
        uintptr_t start = object.base + part->p_vaddr;
        if (part->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)start;
        if (part->p_type == PT_GNU_RELRO) {
            object.protected_start = page_of(start);
            object.protected_end = page_of(start + part->p_memsz);
        }
    }
    if (!(number_at(&object, DT_FLAGS) & DF_TEXTREL))
        find_probes(&object, probes);
    return 0;
}

static void answer_no(const struct probe *probe)
{
    uintptr_t page = page_of((uintptr_t)probe->answer);
    if (probe->is_protected && SYS(SYS_mprotect, page, 1, PROT_READ | PROT_WRITE))
        return;
    *probe->answer = 0;
    if (probe->is_protected)
        SYS(SYS_mprotect, page, 1, PROT_READ);
}

/* Names are looked up afterwards, since the loader is locked during the search. */
void probes_correct(void)
{
    struct buffer found = {0};
    dl_iterate_phdr(search_object, &found);
    const struct probe *probes = (const void *)found.data;
    const void *library = found.size ? next_look_up("PMPI_Init") : NULL;
    for (size_t i = 0; i < found.size / sizeof *probes; i++)
        if (next_is_ours((void *)*probes[i].answer) &&
            !(library && next_look_up_beside(probes[i].name, library)) &&
            !next_look_up(probes[i].name))
            answer_no(&probes[i]);
    buffer_free(&found);
}

/* A program that found our H5Fopen would go on to H5open, which is not ours, at address 0. */
__attribute__((constructor(104))) static void correct_at_load(void)
{
    probes_correct();
}
