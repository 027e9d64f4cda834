/* Takes the place of this folder's other files in a build without libotf2. */
#include "util/export/export.h"

const struct export_format otf2_format = {
    .why_absent = "this iosonde was built without libotf2: install OTF2 3.0 or later, and build it "
                  "again with configure --with-otf2"};
