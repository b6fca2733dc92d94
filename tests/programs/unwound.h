#ifndef PTUI_TESTS_PROGRAMS_UNWOUND_H
#define PTUI_TESTS_PROGRAMS_UNWOUND_H

#define APART __attribute__((noinline))

unsigned spin(void);
unsigned middle(unsigned (*callee)(void));

#endif
