/* The shots that have something coming, soonest first: a binary heap. */
#ifndef BREF_SCENE_QUEUE_H
#define BREF_SCENE_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bref_due {
    double time;
    size_t shot; /* settles ties */
    void *item;
} bref_due;

/* Start with {0}, and free `items`. */
typedef struct bref_queue {
    bref_due *items;
    size_t count, capacity;
} bref_queue;

/* False without memory. */
bool bref_queue_add(bref_queue *queue, bref_due due);

/* NULL if it is empty. */
void *bref_queue_take(bref_queue *queue);

#endif
