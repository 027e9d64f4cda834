/* A section with a name of its own goes after all of .text: see static_libc.c. */
SECTIONS { iosonde_text : { *(.text .text.*) } }
