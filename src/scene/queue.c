#include "scene/queue.h"

#include "base/array.h"

static bool is_before(const bref_due *a, const bref_due *b)
{
    return a->time != b->time ? a->time < b->time : a->shot < b->shot;
}

bool bref_queue_add(bref_queue *queue, bref_due due)
{
    bref_due *items =
        bref_array_reserve(queue->items, &queue->capacity, queue->count + 1, sizeof due);
    if (!items) {
        return false;
    }
    size_t at = queue->count++;
    for (; at > 0 && is_before(&due, &items[(at - 1) / 2]); at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
    }
    items[at] = due;
    queue->items = items;
    return true;
}

void *bref_queue_take(bref_queue *queue)
{
    if (queue->count == 0) {
        return NULL;
    }
    bref_due *items = queue->items;
    void *first = items[0].item;
    const bref_due last = items[--queue->count];
    size_t at = 0;

    for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
        child += child + 1 < queue->count && is_before(&items[child + 1], &items[child]);
        if (!is_before(&items[child], &last)) {
            break;
        }
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return first;
}
