/* Pairs traced sends with their receives. MPI matches the messages of one communicator, sender,
 * receiver and tag in the order that both sides posted them, so each end's place in that order is
 * counted over the whole trace. Memory grows only with the ends that the caller asks about. */
#ifndef IOSONDE_MESSAGES_H
#define IOSONDE_MESSAGES_H

#include "common/trace/decoder.h"
#include "reader/input.h"

enum side { SENDING, RECEIVING, SIDES };

/* The first four are the channel. */
enum { COMMUNICATOR, SENDER, RECEIVER, TAG, SIDE, ORDER, KEYS, CHANNEL_KEYS = SIDE };

/* False if the event is no such end of a message. */
bool message_read_end(const struct event *event, enum side side, uint64_t key[KEYS]);

/* Whether the trace may lack ends of any channel. Counting would then pair the wrong ones. */
bool messages_may_be_missing(const struct job *job);

/* The numbers that the caller gave the two events. */
struct message {
    uint32_t send, receive;
};

/* A zeroed one is empty. */
struct messages {
    struct buffer ends;
    struct buffer pairs; /* a message for each */
    uint64_t uncertain;  /* sends left unpaired, since the trace lacks ends of their kind */
};

/* Any event may be given. */
void messages_ask(struct messages *messages, const struct event *event, uint32_t number);

/* Fills `pairs` with the messages of which both ends were asked about. */
void messages_pair(struct messages *messages, struct input *input);

void messages_free(struct messages *messages);

#endif
