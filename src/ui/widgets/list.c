#include "list.h"

enum { WIDEST_SHIFT = 4096, MARGIN = 2 };

static size_t page_of(const struct list *list)
{
    return list->height > 1 ? (size_t)list->height : 1;
}

static size_t minus(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static void clamp(struct list *list)
{
    if (list->cursor >= list->count)
        list->cursor = minus(list->count, 1);
    if (list->first > minus(list->count, page_of(list)))
        list->first = minus(list->count, page_of(list));
}

bool list_move(struct list *list, enum action action)
{
    const size_t distance =
        action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN ? page_of(list) : (page_of(list) + 1) / 2;
    switch (action) {
    case ACTION_UP:
        list->cursor = minus(list->cursor, 1);
        break;
    case ACTION_DOWN:
        list->cursor++;
        break;
    case ACTION_PAGE_UP:
    case ACTION_HALF_UP:
        list->cursor = minus(list->cursor, distance);
        list->first = minus(list->first, distance);
        break;
    case ACTION_PAGE_DOWN:
    case ACTION_HALF_DOWN:
        list->cursor += distance;
        list->first += distance;
        break;
    case ACTION_FIRST:
        list->cursor = 0;
        break;
    case ACTION_LAST:
        list->cursor = list->count;
        break;
    case ACTION_SCROLL_LEFT:
        list->shift -= list->shift ? SIDEWAYS_STEP : 0;
        break;
    case ACTION_SCROLL_RIGHT:
        list->shift += list->shift < WIDEST_SHIFT ? SIDEWAYS_STEP : 0;
        break;
    default:
        return false;
    }
    clamp(list);
    return true;
}

void list_frame(struct list *list, int height)
{
    list->height = height;
    clamp(list);
    const size_t page = page_of(list), margin = page > (size_t)4 * MARGIN ? MARGIN : 0;
    if (list->first > minus(list->cursor, margin))
        list->first = minus(list->cursor, margin);
    if (list->first < minus(list->cursor + margin + 1, page))
        list->first = minus(list->cursor + margin + 1, page);
    clamp(list);
}

void list_jump(struct list *list, size_t row)
{
    if (row < list->first || row >= list->first + page_of(list))
        list->first = minus(row, page_of(list) / 2);
    list->cursor = row;
    clamp(list);
}

bool list_click(struct list *list, int offset)
{
    if (offset < 0 || offset >= list->height || list->first + (size_t)offset >= list->count)
        return false;
    list->cursor = list->first + (size_t)offset;
    return true;
}

bool list_search(struct list *list, enum search_step step, bool (*matches)(const void *context, size_t row),
                 const void *context)
{
    if (step == SEARCH_BEGIN)
        list->search_origin = list->cursor;
    if (step == SEARCH_TYPED || step == SEARCH_CANCEL)
        list_jump(list, list->search_origin);
    if (step == SEARCH_BEGIN || step == SEARCH_CANCEL)
        return true;
    for (size_t i = 0; i < list->count; i++) {
        const size_t offset = step == SEARCH_PREVIOUS ? list->count - 1 - i : i + (step == SEARCH_NEXT);
        const size_t row = (list->cursor + offset) % list->count;
        if (matches(context, row)) {
            list_jump(list, row);
            return true;
        }
    }
    return false;
}
