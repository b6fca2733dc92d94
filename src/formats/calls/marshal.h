/* The part of Python's marshal format that holds plain data. */
#ifndef PTUI_SRC_FORMATS_CALLS_MARSHAL_H
#define PTUI_SRC_FORMATS_CALLS_MARSHAL_H

#include "ptui/base/cursor.h"
#include "ptui/base/intern.h"

enum marshal_kind { MARSHAL_NONE, MARSHAL_NUMBER, MARSHAL_TEXT, MARSHAL_TUPLE, MARSHAL_DICT };

struct marshal_object {
    double number;
    uint32_t first,
        count; /* of its items, which for a dict are keys and values in turn; a text's id is `first` */
    enum marshal_kind kind;
};

/* Zeroed, it is empty. */
struct marshal {
    VEC(struct marshal_object) objects; /* the outermost is the first */
    index_vec items;                    /* objects, which several may share */
    struct intern texts;
};

/* Reads one object. False if it is damaged or, when the cursor has overrun, cut short. */
bool marshal_read(struct marshal *marshal, struct cursor *at);

/* Returns an item of a tuple or a dict; one of the kind MARSHAL_NONE if there is none. */
static inline struct marshal_object marshal_item(const struct marshal *marshal, struct marshal_object object,
                                                 size_t index)
{
    return object.kind >= MARSHAL_TUPLE && index < object.count
               ? marshal->objects.items[marshal->items.items[object.first + index]]
               : (struct marshal_object){0};
}

void marshal_free(struct marshal *marshal);

#endif
