# shellcheck shell=bash disable=SC2046 # the lists are to be split
# See link/libraries.sh.
library hdf5 H5 H5get_libversion H5{Dget_space,Eclear2,Fget_name,Iget_name,Pget_layout} \
    H5{Sget_select_type,Tget_member_type,Tget_nmembers,Tis_variable_str} \
    -- H5Dflush $(found '\bH5[A-Z][a-z][a-z_0-9]+' modules/hdf5/library.h) \
    $(found 'H5[TP]_[A-Z0-9_]+' "$PWD/modules/hdf5/constants.o" |
        sed 's/^H5P_\(.*\)/H5P_CLS_\1_ID/; s/$/_g/')
