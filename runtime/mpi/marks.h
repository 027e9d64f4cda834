/* Signs the roll with links in the spool directory, for a job on one node. MPI may need no fence
 * there, so whoever first makes a rank's link decides: that rank, or one that has not waited. */
#ifndef IOSONDE_MPI_MARKS_H
#define IOSONDE_MPI_MARKS_H

#include "common/base.h"

/* Before MPI starts. False if this rank is too late, or marks cannot serve the job. */
bool marks_sign(void);

bool marks_has_signed(int rank);

/* After the roll call, or once it goes another way. */
void marks_remove_own(void);

/* After MPI_Finalize, when no rank can still be about to sign. */
void marks_remove_others(void);

#endif
