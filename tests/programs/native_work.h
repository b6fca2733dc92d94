#ifndef PTUI_TESTS_PROGRAMS_NATIVE_WORK_H
#define PTUI_TESTS_PROGRAMS_NATIVE_WORK_H

#ifdef __cplusplus
extern "C" {
#endif

unsigned work(unsigned seed);
unsigned idle_before(unsigned seed);
unsigned idle_after(unsigned seed);

#ifdef __cplusplus
}
#endif

#endif
