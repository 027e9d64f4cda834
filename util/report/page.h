/* The page's text: its template, and the elements that carry its data. It is all built in
 * `printed`, and page/types.js describes the data. */
#ifndef IOSONDE_REPORT_PAGE_H
#define IOSONDE_REPORT_PAGE_H

#include "common/buffer.h"

void page_begin(void);
void page_end(void);

/* Print one JSON value between these two. No text in it can end the element. */
size_t page_open_data(const char *id);
void page_close_data(size_t start);

/* What has been printed since `start` will take this much of the page. */
size_t page_escaped_size(size_t start);

/* Compresses the parts into one element, each after its size as a varint. Returns false, and adds
 * nothing, if the page would then be too large. */
bool page_add_packed(const char *id, const struct buffer *parts, size_t count);

#endif
