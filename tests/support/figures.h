/* Figures from ptui's JSON reports, by way of jq. */
#ifndef PTUI_TESTS_SUPPORT_FIGURES_H
#define PTUI_TESTS_SUPPORT_FIGURES_H

#include "shell.h"

/* The text must start with a number. */
double number_from(const char *text);

/* Returns what the filters leave. */
double total_of(const char *arguments);

/* These give 0 for a function without a row. */
double flat_of(const char *name, const char *arguments);
double cum_of(const char *name, const char *arguments);

/* Returns the message with which the file is refused. */
const char *refusal_of(const char *file);

/* Cuts the file at some dozens of places. Each part must be refused, have a note, or give the whole total. */
void assert_cuts_are_noticed(const char *file);

#endif
