/* Texts that list stacks by name. */
#ifndef PTUI_SRC_FORMATS_TEXT_STACK_TEXTS_H
#define PTUI_SRC_FORMATS_TEXT_STACK_TEXTS_H

#include "ptui/formats/common/context.h"

/* Any line that ends in a number could be a folded stack, so the probe judges the whole head, once no other
 * format fits. */
format_probe folded_probe;
format_reader folded_read;

format_probe bpftrace_probe;
format_reader bpftrace_read;
bool bpftrace_is_banner(const char *line);

/* bcc's stackcount, profile, offcputime, offwaketime and wakeuptime, without -f. */
format_probe bcc_probe;
format_reader bcc_read;

format_probe memleak_probe;
format_reader memleak_read;
bool memleak_is_banner(const char *line);

format_probe dtrace_probe;
format_reader dtrace_read;
bool dtrace_is_banner(const char *line);

#endif
