/* Gives each binary and function of a profile its verdict, by asking the runtime that it belongs to. */
#ifndef PTUI_SRC_RUNTIMES_JUDGE_H
#define PTUI_SRC_RUNTIMES_JUDGE_H

#include "verdict.h"

/* Fills in the verdicts, which must be zeroed. */
void judge_profile(struct origins *origins);

#endif
