/* A frame as Valgrind describes it: "0x1094E7: work(int) (index.cpp:19)", or with "(in /lib/libc.so.6)". */
#ifndef PTUI_SRC_FORMATS_HEAP_VALGRIND_FRAME_H
#define PTUI_SRC_FORMATS_HEAP_VALGRIND_FRAME_H

#include "formats/common/stack_text.h"

struct valgrind_frame {
    uint64_t address;
    struct text_call call;
};

struct valgrind_frame valgrind_frame_parse(struct builder *builder, const char *text);

/* Returns the locations of frames that are given leaf first. Those of one address are inlined in the last. */
struct builder_stack valgrind_stack(struct builder *builder, const struct valgrind_frame *frames,
                                    size_t count);

#endif
