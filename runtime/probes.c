/* A program may test a weak reference to learn whether it has a library. Our wrapper would say yes,
 * and the program would go on to call a function that we do not wrap, such as H5open, at address 0.
 * So a weak reference that only we satisfy gets the null that it would have had. */
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/sys.h"
#include "common/text.h"
#include "runtime/next.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
extern const char __ehdr_start[] __attribute__((visibility("hidden")));

struct place {
    uintptr_t address, page;
    bool is_writable, is_sealed; /* the second: made read-only after relocation */
};

static int describe_place(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct place *place = context;
    for (unsigned i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type == PT_LOAD && place->address >= start && place->address < end)
            place->is_writable = part->p_flags & PF_W;
        if (part->p_type == PT_GNU_RELRO)
            place->is_sealed |=
                place->address >= (start & -place->page) && place->address < (end & -place->page);
    }
    return place->is_writable;
}

static void set_null(uintptr_t *slot)
{
    struct place place = {.address = (uintptr_t)slot, .page = getauxval(AT_PAGESZ)};
    uintptr_t page = place.address & -place.page;
    if (!dl_iterate_phdr(describe_place, &place) ||
        (place.is_sealed && SYS(SYS_mprotect, page, place.page, PROT_READ | PROT_WRITE)))
        return;
    *slot = 0;
    if (place.is_sealed)
        SYS(SYS_mprotect, page, place.page, PROT_READ);
}

static uintptr_t number_in(const struct link_map *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = object->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static const void *table_in(const struct link_map *object, ElfW(Sxword) tag)
{
    uintptr_t address = number_in(object, tag);
    return (const void *)(address < object->l_addr ? address + object->l_addr : address);
}

/* Our code lies between our header and our dynamic section. */
static bool is_ours_alone(const void *slot, const char *name)
{
    uintptr_t address;
    memcpy(&address, slot, sizeof address);
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_DYNAMIC &&
           !text_starts_with(name, "iosonde_") && !next_look_up(name);
}

/* The relative relocations come first, and are most of them. */
static void restore_probes_of(const struct link_map *object)
{
    const ElfW(Rela) *relocations = table_in(object, DT_RELA);
    const ElfW(Sym) *symbols = table_in(object, DT_SYMTAB);
    const char *names = table_in(object, DT_STRTAB);
    size_t count = number_in(object, DT_RELASZ) / sizeof *relocations;
    for (size_t i = number_in(object, DT_RELACOUNT); i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        void *slot = (void *)(object->l_addr + relocations[i].r_offset);
        if (symbol->st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) == STB_WEAK &&
            is_ours_alone(slot, names + symbol->st_name))
            set_null(slot);
    }
}

__attribute__((constructor(104))) static void restore_probes(void)
{
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next)
        if (object->l_ld)
            restore_probes_of(object);
}
