# shellcheck shell=bash disable=SC2046 # the lists are to be split
# See link/libraries.sh.
library netcdf 'nc' nc_inq_{libvers,dimlen,nvars,unlimdim,var,varid} \
    -- NC4_inq_var_all ncerr $(found 'inq_[a-z_]+' modules/netcdf/queries.c | sed 's/^/nc_/')
