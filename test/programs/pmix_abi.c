/* What runtime/mpi/pmix.h assumes is true of PMIx's own header. It only has to compile. */
#include "runtime/mpi/pmix.h"

#include <pmix_common.h>

#define SAME(a, b) _Static_assert((a) == (b), #a)
#define SAME_PLACE(ours, member, theirs, their_member) \
    SAME(offsetof(struct ours, member), offsetof(theirs, their_member))

SAME(PMIX_OK, PMIX_SUCCESS);
SAME(PMIX_GENERAL_ERROR, PMIX_ERROR);
SAME(PMIX_NO_TYPE, PMIX_UNDEF);
SAME(PMIX_FLAG_TYPE, PMIX_BOOL);
SAME(PMIX_TO_ALL, PMIX_GLOBAL);
SAME(PMIX_EVERY_RANK, PMIX_RANK_WILDCARD);
SAME(sizeof(uint8_t), sizeof(pmix_scope_t));
SAME(sizeof(struct pmix_process), sizeof(pmix_proc_t));
SAME(sizeof(struct pmix_datum), sizeof(pmix_value_t));
SAME(sizeof(struct pmix_option), sizeof(pmix_info_t));
SAME_PLACE(pmix_process, rank, pmix_proc_t, rank);
SAME_PLACE(pmix_datum, flag, pmix_value_t, data.flag);
SAME_PLACE(pmix_option, value, pmix_info_t, value);

int main(void)
{
    return strcmp(PMIX_COLLECTS, PMIX_COLLECT_DATA) != 0 ||
           strcmp(PMIX_AT_ONCE, PMIX_IMMEDIATE) != 0;
}
