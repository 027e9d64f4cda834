/* Preloaded after iosonde, it makes a job of one rank seem huge: each group that iosonde asks about
 * has another world rank. */
#include "ranks.h"

int PMPI_Group_translate_ranks(MPI_Group group, int count, const int from[], MPI_Group other,
                               int to[])
{
    static int asked;
    (void)group, (void)count, (void)from, (void)other;
    to[0] = FAR_RANK(asked);
    asked++;
    return MPI_SUCCESS;
}
