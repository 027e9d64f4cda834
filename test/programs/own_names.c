/* A library, and with -DMAIN its program, that has its own use for names that glibc has too. */
int use_own_names(void);

#ifdef MAIN
int main(void)
{
    return use_own_names() != 42;
}
#else
int error;

int warn(int number)
{
    return 2 * number;
}

int use_own_names(void)
{
    error = 21;
    return warn(error);
}
#endif
