/* The parts of Go's row. */
#ifndef PTUI_SRC_RUNTIMES_GO_PARTS_H
#define PTUI_SRC_RUNTIMES_GO_PARTS_H

#include "runtimes/runtime.h"

/* Names in the runtime, without "runtime."; whole names in the rest of the standard library; and the packages
 * of that library and of modules that many programs depend on. */
extern const struct lexicon_rule go_runtime_words[], go_standard_words[], go_package_words[];

/* Settles the functions that are written in Go. Returns whether there are any. */
bool go_judge_profile(struct origins *origins);

/* Each answers for Go what the function of the same name without "go_" is asked. */
enum wait go_wait_of_function(const char *name);
enum wait go_wait_of_state(const char *state);
enum contender go_contender_of_leaf(const char *name);
unsigned go_traced_delays_of_leaf(const char *name);
const char *go_glossary_explain(const char *name);

#endif
