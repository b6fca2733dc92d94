/* Notes on how much work was done: --ops, or the lack of it. */
#ifndef PTUI_SRC_WORKSPACE_NOTES_WORK_H
#define PTUI_SRC_WORKSPACE_NOTES_WORK_H

#include "writer.h"

/* Adds what must be known about the work: that the sides' may differ, or what an operation is. */
void work_write(struct note_writer *writer);

#endif
