/* The parts of JSON output that several subcommands share. */
#ifndef IOSONDE_JSON_H
#define IOSONDE_JSON_H

#include "common/log/job.h"

/* Each prints one member of an object, after a comma if another comes before it. */
void json_key(const char *key);
void json_text(const char *key, const char *text);
void json_count(const char *key, uint64_t count);
void json_seconds(const char *key, uint64_t ns);
void json_null(const char *key);

void json_counts(const char *key, const uint64_t *counts, size_t count);

/* Opens an object or array, as a member if there is a key, or else as an element. */
void json_open(const char *key, char bracket);
void json_close(char bracket);

void json_job(const struct job *job);

/* See gaps_describe. */
void json_notices(const struct buffer *notices);

#endif
