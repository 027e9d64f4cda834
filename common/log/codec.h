/* Compression of one chunk at a time. zlib is linked in and hidden; bzip2 is loaded privately when
 * it is asked for. Either way the application keeps its own copy. */
#ifndef IOSONDE_CODEC_H
#define IOSONDE_CODEC_H

#include "common/buffer.h"
#include "common/error.h"

enum codec { CODEC_NONE, CODEC_ZLIB, CODEC_BZIP2 };

bool codec_is_available(enum codec codec);

/* Appends the compressed bytes, and returns the codec that it used. That is a plainer one if the
 * one asked for is missing, has no memory or gains nothing. `workspace` is kept between calls. */
enum codec codec_compress(enum codec codec, const char *data, size_t size, struct buffer *out,
                          struct buffer *workspace);

/* The same with zlib, for columns that end at `ends`. Each gets a code of its own. All but the last
 * hold numbers, in which only runs are worth looking for. */
enum codec codec_compress_columns(const char *data, const size_t *ends, size_t count,
                                  struct buffer *out, struct buffer *workspace);

/* Fails unless the data unpacks to exactly `raw_size` bytes. */
bool codec_expand(enum codec codec, const char *data, size_t size, char *raw, size_t raw_size,
                  struct buffer *workspace, struct error *error);

/* A function of bzip2 by its name, or NULL if this installation lacks it. */
void *codec_bzip2_function(const char *name);

uint32_t codec_checksum(const void *data, size_t size);

#endif
