/* Recording with ptui itself, in the scratch directory. */
#ifndef PTUI_TESTS_SUPPORT_RECORDING_H
#define PTUI_TESTS_SUPPORT_RECORDING_H

#include "figures.h"

/* Builds programs/recorded.c as ./recorded, without frame pointers. From then on recordings are kept in
 * ./kept. */
void need_recorded(void);

/* The same, and skips the test unless the kernel lets ptui sample. */
void need_sampler(void);

/* The same, unless it may sample the kernel too. */
void need_kernel_samples(void);

/* Returns the name of the first row of --top, with a newline. */
const char *hottest_in(const char *arguments);

#endif
