# glibc's calls on streams, under all their names.
layer stdio
library libc
include <wchar.h>
include "modules/posix/constants.h"
include "modules/stdio/streams.h"

show fd,stream,path file
show whence named seek_origins

# The program's data is never stored, so a result that is a character shows as 0.
show text,format pointer
show byte,word,character,va_list hidden

# Each call with and without the stream's lock.
family U, LOCKS = , true | _unlocked, false

# ---- Opening and closing

kind open
    mode  always
    after stdio_open(call, result, path, mode)
    FILE *fopen{,64}|_IO_fopen|{,__}setmntent(const char *path, const char *mode);
    FILE *tmpfile{,64}(void); path = NULL; mode = "w+"

kind adopt
    mode    always
    only_if descriptor_is_watched(fd)
    after   stdio_adopt(call, result, fd, mode)
    FILE *fdopen|_IO_fdopen(int fd, const char *mode);

kind close
    mode    always
    only_if stream
    state   struct stream_use
    before  stdio_before_close(state, stream)
    after   stdio_close(call, state)
    int fclose|_IO_fclose|pclose(FILE *stream);
    int {,__}endmntent(FILE *stream);

kind reopen like close
    after stdio_reopen(call, state, result, path, mode)
    FILE *freopen{,64}(const char *path, const char *mode, FILE *stream);

# ---- Writing

kind on_stream
    only_if stream_is_watched(stream)
    state   struct stream_use
    before  stream_begin(state, stream, locks, measure)
    let     locks = true; measure = BY_RESULT

kind print like on_stream
    after stdio_write(call, state, bytes)
    let   bytes = result < 0 ? 0 : (size_t)result; stream = stdout
    int printf|_IO_printf(const char *format, ...); next = vprintf
    int fprintf|_IO_fprintf(FILE *stream, const char *format, ...); next = vfprintf
    int vprintf(const char *format, va_list list);
    int vfprintf|_IO_vfprintf(FILE *stream, const char *format, va_list list);
    int __printf_chk(int check, const char *format, ...); next = __vprintf_chk
    int __fprintf_chk(FILE *stream, int check, const char *format, ...); next = __vfprintf_chk
    int __vprintf_chk(int check, const char *format, va_list list);
    int __vfprintf_chk(FILE *stream, int check, const char *format, va_list list);

kind write like print
    show  result signed = (int)result < 0 ? -1 : 0
    shortcut       stream_has_room(state, stream, locks, asked)
    shortcut_after stream_count_buffered(state, WRITING)
    let            bytes = result == EOF ? 0 : 1; asked = 1
    int fputc${U}|putc${U}(int byte, FILE *stream); locks = ${LOCKS}
    int _IO_putc(int byte, FILE *stream);
    int putchar${U}(int byte); locks = ${LOCKS}
    int putw(int word, FILE *stream); asked = sizeof word; bytes = result == EOF ? 0 : sizeof word
    int fputs${U}(const char *text, FILE *stream); locks = ${LOCKS}; \
        asked = strnlen(text, MOST_UNTIMED + 1); bytes = result == EOF ? 0 : strlen(text)
    int _IO_fputs(const char *text, FILE *stream); \
        asked = strnlen(text, MOST_UNTIMED + 1); bytes = result == EOF ? 0 : strlen(text)
    int puts|_IO_puts(const char *text); \
        asked = strnlen(text, MOST_UNTIMED) + 1; bytes = result == EOF ? 0 : strlen(text) + 1

kind write_items like write
    show  result unsigned
    error result < count && size ? stream_error(state) : 0
    let   asked = size * count; bytes = size * result
    size_t fwrite${U}(const void *buffer, size_t size, size_t count, FILE *stream); locks = ${LOCKS}
    size_t _IO_fwrite(const void *buffer, size_t size, size_t count, FILE *stream);

# What an inlined putc_unlocked calls when the buffer is full.
kind overflow like on_stream
    show  result signed = (int)result < 0 ? -1 : 0
    after stdio_write(call, state, result != EOF && byte != EOF)
    let   locks = false
    int __overflow(FILE *stream, int byte);

kind write_wide like print
    let measure = BY_WRITE_POSITION
    int wprintf(const wchar_t *format, ...); next = vwprintf
    int fwprintf(FILE *stream, const wchar_t *format, ...); next = vfwprintf
    int vwprintf(const wchar_t *format, va_list list);
    int vfwprintf(FILE *stream, const wchar_t *format, va_list list);
    int __wprintf_chk(int check, const wchar_t *format, ...); next = __vwprintf_chk
    int __fwprintf_chk(FILE *stream, int check, const wchar_t *format, ...); next = __vfwprintf_chk
    int __vwprintf_chk(int check, const wchar_t *format, va_list list);
    int __vfwprintf_chk(FILE *stream, int check, const wchar_t *format, va_list list);
    int fputws${U}(const wchar_t *text, FILE *stream); locks = ${LOCKS}; bytes = result < 0 ? 0 : wcslen(text)

kind write_wide_character like write_wide
    show  result signed = (int)result < 0 ? -1 : 0
    error result == WEOF ? errno : 0
    let   bytes = result != WEOF
    wint_t fputwc${U}|putwc${U}(wchar_t character, FILE *stream); locks = ${LOCKS}
    wint_t putwchar${U}(wchar_t character); locks = ${LOCKS}

kind write_message like write_wide
    let bytes = 0; stream = stderr
    void perror(const char *text);
    void psignal(int number, const char *text);
    void psiginfo(const void *signal, const char *text);
    void vwarn{,x}(const char *format, va_list list);

kind write_entry like write_wide
    let bytes = 0
    int putpwent|putgrent|putspent|putsgent(const void *entry, FILE *stream);
    int addmntent(FILE *stream, const void *entry);

# ---- Reading

kind read_slowly like on_stream
    show  result signed = (int)result < 0 ? -1 : 0
    after stdio_read(call, state, bytes)
    error result == EOF ? stream_error(state) : 0
    let   stream = stdin; bytes = result != EOF; locks = false
    # What an inlined getc_unlocked calls when the buffer is empty.
    int __uflow(FILE *stream);
    int __underflow(FILE *stream); bytes = 0

kind read like read_slowly
    shortcut       stream_has_bytes(state, stream, locks, asked)
    shortcut_after stream_count_buffered(state, READING)
    let            asked = 1; locks = true
    int fgetc${U}|getc${U}(FILE *stream); locks = ${LOCKS}
    int _IO_getc(FILE *stream);
    int getchar${U}(void); locks = ${LOCKS}
    int getw(FILE *stream); asked = sizeof(int); bytes = result == EOF ? UNKNOWN_BYTES : sizeof(int)

kind read_items like read
    show  result unsigned
    error result < count && size ? stream_error(state) : 0
    let   asked = size * count; bytes = result == count || size == 1 ? size * result : UNKNOWN_BYTES
    size_t fread${U}(void *buffer, size_t size, size_t count, FILE *stream); locks = ${LOCKS}
    size_t _IO_fread(void *buffer, size_t size, size_t count, FILE *stream);
    size_t __fread${U}_chk(void *buffer, size_t capacity, size_t size, size_t count, FILE *stream); locks = ${LOCKS}

kind read_line like read
    show  result pointer
    shortcut stream_has_line(state, stream, locks, delimiter)
    error    !result ? stream_error(state) : 0
    let      delimiter = '\n'; bytes = stdio_line_size(result, size)
    char *fgets${U}(char *line, int size, FILE *stream); locks = ${LOCKS}
    char *_IO_fgets(char *line, int size, FILE *stream);
    char *__fgets${U}_chk(char *line, size_t capacity, int size, FILE *stream); locks = ${LOCKS}
    char *gets|_IO_gets(char *line); bytes = UNKNOWN_BYTES
    char *__gets_chk(char *line, size_t capacity); bytes = UNKNOWN_BYTES

kind read_delimited like read_line
    show  result signed
    error result < 0 ? stream_error(state) : 0
    let   bytes = result < 0 ? 0 : (size_t)result
    ssize_t getline(char **line, size_t *capacity, FILE *stream);
    ssize_t {,__}getdelim(char **line, size_t *capacity, int delimiter, FILE *stream);

family ISO = | __isoc99_ | __isoc23_

kind scan like read_slowly
    show  result signed
    let locks = true; measure = BY_READ_POSITION; bytes = UNKNOWN_BYTES
    int ${ISO}scanf(const char *format, ...); next = ${ISO}vscanf
    int ${ISO}fscanf(FILE *stream, const char *format, ...); next = ${ISO}vfscanf
    int ${ISO}vscanf(const char *format, va_list list);
    int ${ISO}vfscanf(FILE *stream, const char *format, va_list list);
    int __vfscanf(FILE *stream, const char *format, va_list list);
    int ${ISO}wscanf(const wchar_t *format, ...); next = ${ISO}vwscanf
    int ${ISO}fwscanf(FILE *stream, const wchar_t *format, ...); next = ${ISO}vfwscanf
    int ${ISO}vwscanf(const wchar_t *format, va_list list);
    int ${ISO}vfwscanf(FILE *stream, const wchar_t *format, va_list list);

kind read_wide_character like scan
    show  result signed = (int)result < 0 ? -1 : 0
    error result == WEOF ? stream_error(state) : 0
    wint_t fgetwc${U}|getwc${U}(FILE *stream); locks = ${LOCKS}
    wint_t getwchar${U}(void); locks = ${LOCKS}

kind read_wide_line like scan
    show  result pointer
    error !result ? stream_error(state) : 0
    wchar_t *fgetws${U}(wchar_t *line, int size, FILE *stream); locks = ${LOCKS}
    wchar_t *__fgetws${U}_chk(wchar_t *line, size_t capacity, int size, FILE *stream); locks = ${LOCKS}

kind read_entry like scan
    show  result pointer
    error stream_error(state)
    void *getmntent|fgetpwent|fgetgrent|fgetspent|fgetsgent(FILE *stream);
    void *{,__}getmntent_r(FILE *stream, void *entry, char *text, int size);
    int fget{pw,gr,sp,sg}ent_r(FILE *stream, void *entry, char *text, size_t size, void *found);

kind unread like on_stream
    show  result signed = (int)result < 0 ? -1 : 0
    after stdio_unread(call, state, is_wide, (int)result != EOF)
    error 0
    int ungetc|_IO_ungetc(int byte, FILE *stream); is_wide = false
    wint_t ungetwc(wint_t character, FILE *stream); is_wide = true

# ---- The rest

kind flush like on_stream
    only_if !stream || stream_is_watched(stream)
    before  stdio_before_flush(state, stream, locks)
    after   stdio_flush(call, state)
    int fflush${U}(FILE *stream); locks = ${LOCKS}
    int _IO_fflush(FILE *stream);
    int fcloseall|_IO_flush_all(void); stream = (FILE *)NULL
    void _flushlbf|_IO_flush_all_linebuffered(void); stream = (FILE *)NULL

kind seek like on_stream
    after stdio_seek(call, state)
    int fseek(FILE *stream, long offset, int whence);
    int fseeko{,64}(FILE *stream, off_t offset, int whence);
    int {,_IO_}fsetpos{,64}(FILE *stream, const void *position);
    void rewind(FILE *stream);

kind other like on_stream
    show  mode named buffering_modes
    after stdio_other(call, state)
    long ftell|_IO_ftell(FILE *stream);
    off_t ftello{,64}(FILE *stream);
    int {,_IO_}fgetpos{,64}(FILE *stream, void *position);
    int {,_IO_}setvbuf(FILE *stream, char *buffer, int mode, size_t size);
    void setbuf(FILE *stream, char *buffer);
    void {,_IO_}setbuffer(FILE *stream, char *buffer, size_t size);
    void setlinebuf|__fpurge(FILE *stream);
