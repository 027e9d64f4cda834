# shellcheck shell=bash
# See link/libraries.sh.
library queues io_ --
