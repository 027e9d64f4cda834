# shellcheck shell=bash disable=SC2046 # the lists are to be split
# See link/libraries.sh.
library pnetcdf ncmpi_ ncmpi_inq_{libvers,dimlen,nvars,unlimdim,var,varid} \
    -- $(found 'inq_[a-z_]+' modules/netcdf/queries.c | sed 's/^/ncmpi_/')
