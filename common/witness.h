/* What the processes of a trial run tell `iosonde doctor`. Each event is one line of the file that
 * the variable names: its letter, then a text. */
#ifndef IOSONDE_WITNESS_H
#define IOSONDE_WITNESS_H

#define WITNESS_VARIABLE "IOSONDE_DOCTOR"

enum witness_event {
    WITNESS_LOADED = 'L', /* the text is the program's path */
    WITNESS_EXCLUDED = 'X',
    WITNESS_DARSHAN = 'D',
    WITNESS_INIT = 'I',
    WITNESS_UNKNOWN_MPI = 'U',
    WITNESS_FINALIZE = 'F',
    WITNESS_LOG = 'W' /* here it is the log's */
};

#endif
