/* As a LIBRARY, an MPI of no known family. Otherwise a program that starts it, and ends it unless
 * it has an argument. */
int MPI_Init(int *count, char ***words);
int MPI_Finalize(void);

#ifdef LIBRARY
int MPI_Init(int *count, char ***words)
{
    return !count || !words;
}

int MPI_Finalize(void)
{
    return 0;
}
#else
int main(int count, char **words)
{
    return MPI_Init(&count, &words) || (count == 1 && MPI_Finalize());
}
#endif
