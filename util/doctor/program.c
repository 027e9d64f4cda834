#include "util/doctor/program.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

#include "common/sys.h"
#include "util/launch/launch.h"

static bool has_interpreter(const char *image, size_t size)
{
    const Elf64_Ehdr *header = (const void *)image;
    Elf64_Phdr segment;
    for (size_t i = 0, at = header->e_phoff; i < header->e_phnum && at <= size - sizeof segment;
         i++, at += sizeof segment) {
        memcpy(&segment, image + at, sizeof segment);
        if (segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

static bool mentions(const char *image, size_t size, const char *text)
{
    return memmem(image, size, text, strlen(text));
}

/* By its strings, which a stripped program keeps too. */
static void inspect_image(struct program *program, const char *image, size_t size)
{
    if (memcmp(image, ELFMAG, SELFMAG) != 0 || image[EI_CLASS] != ELFCLASS64)
        return;
    bool needs_mpi = mentions(image, size, "libmpi");
    program->is_elf = true;
    program->is_static = !has_interpreter(image, size);
    program->has_runtime =
        mentions(image, size, "iosonde_symbols") || mentions(image, size, LIBRARY_NAME);
    program->has_own_mpi = mentions(image, size, "MPIR_CVAR_") ||
                           (!needs_mpi && mentions(image, size, "ompi_mpi_init"));
    program->has_darshan =
        mentions(image, size, "darshan_library_warning") || mentions(image, size, "libdarshan");
}

bool program_inspect(struct program *program, const char *word)
{
    char found[PATH_MAX];
    struct stat status;
    *program = (struct program){0};
    if (!launch_find_program(word, found) || !realpath(found, program->path) ||
        stat(program->path, &status))
        return false;
    int fd = sys_open(program->path, O_RDONLY, 0);
    size_t size = (size_t)status.st_size;
    const char *image = sys_mapping(SYS(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, fd, 0));
    if (image && size >= sizeof(Elf64_Ehdr))
        inspect_image(program, image, size);
    sys_release(image, size);
    sys_close(fd);
    program->is_privileged = status.st_mode & (S_ISUID | S_ISGID) ||
                             getxattr(program->path, "security.capability", NULL, 0) > 0;
    return true;
}
