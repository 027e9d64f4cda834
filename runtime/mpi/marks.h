/* Signs the roll with links in the spool directory, for a job on one node. MPI may need no fence
 * there, so whoever first makes a rank's link decides: that rank, or one that has not waited. */
#ifndef IOSONDE_MPI_MARKS_H
#define IOSONDE_MPI_MARKS_H

/* Before MPI_Init. */
void marks_sign(void);

/* After the roll call. */
void marks_remove_own(void);

/* After MPI_Finalize, when no rank can still be about to sign. */
void marks_remove_others(void);

#endif
