/* The settings of the command's own environment. */
#ifndef IOSONDE_OWN_SETTINGS_H
#define IOSONDE_OWN_SETTINGS_H

#include "common/settings/settings.h"

/* Loads them, and says what was wrong with them unless they are QUIET and it is not `insistent`. */
const struct settings *own_settings(bool insistent);

#endif
