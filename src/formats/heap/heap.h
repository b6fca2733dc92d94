/* The profilers of native memory. */
#ifndef PTUI_SRC_FORMATS_HEAP_HEAP_H
#define PTUI_SRC_FORMATS_HEAP_HEAP_H

#include "ptui/formats/common/context.h"
#include "ptui/formats/json/common/tree.h"

format_probe heaptrack_probe, massif_probe;
format_reader heaptrack_read, massif_read;

/* The members of DHAT's outermost object that are needed, and those within them that are not. */
#define DHAT_KEYS "dhatFileVersion mode cmd pps ftbl"
#define DHAT_UNUSED_KEYS "acc"

bool dhat_is_evident(const struct json_tree *tree, struct json_value root);
bool dhat_build(const struct json_tree *tree, struct json_value root, const struct read_context *context);

#endif
