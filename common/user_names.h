/* What the runtime and the readers agree on about the names of annotations. A name's id is its
 * record's: the hash of the name. */
#ifndef IOSONDE_USER_NAMES_H
#define IOSONDE_USER_NAMES_H

/* A process that is given an id, but not its name, records it as "<id DECIMAL>". */
#define FOREIGN_ID_PREFIX "<id "

/* NetCDF-4 puts this before the name of a dataset, where a dimension has the variable's name. */
#define NETCDF_DATASET_MARK "_nc4_non_coord_"

#endif
