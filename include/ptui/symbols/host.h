/* The kernel that ptui itself runs on. */
#ifndef PTUI_SYMBOLS_HOST_H
#define PTUI_SYMBOLS_HOST_H

#include "ptui/base/buffer.h"

/* Adds its build id in hex, if it tells. */
void host_kernel_id(struct buffer *out);

/* Returns a descriptor of a copy of its vDSO, or -1. */
int host_copy_vdso(void);

#endif
