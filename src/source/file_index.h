/* The files under one directory, by base name. A vast tree is covered only near its top. */
#ifndef PTUI_SRC_SOURCE_FILE_INDEX_H
#define PTUI_SRC_SOURCE_FILE_INDEX_H

#include "ptui/base/option.h"

/* Leaves out hidden files and node_modules, and follows no link to a directory. */
NEVER_NULL struct file_index *file_index_build(const char *directory);

/* Adds the paths of the files called `name`, which live as long as the index. */
void file_index_find(const struct file_index *index, const char *name, text_vec *paths);

/* NULL passes. */
void file_index_free(struct file_index *index);

#endif
