/* A binomial tree of ranks, with rank 0 at the top. */
#ifndef IOSONDE_MPI_TREE_H
#define IOSONDE_MPI_TREE_H

static inline int tree_parent(int rank)
{
    return rank & (rank - 1);
}

#define TREE_CHILDREN_EACH(child, rank, ranks)                                                    \
    for (int bit = 1, child; !((rank)&bit) && bit < (ranks) - (rank) && ((child) = (rank) + bit); \
         bit *= 2)

#endif
