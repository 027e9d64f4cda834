/* The installed header, with its functions exported. Everything else is hidden. */
#ifndef IOSONDE_PUBLIC_H
#define IOSONDE_PUBLIC_H

#pragma GCC visibility push(default)
#include "include/iosonde/log.h"
#pragma GCC visibility pop

#endif
