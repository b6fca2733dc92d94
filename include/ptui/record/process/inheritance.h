/* What ptui was started with, which is what a program that it starts should get. */
#ifndef PTUI_RECORD_PROCESS_INHERITANCE_H
#define PTUI_RECORD_PROCESS_INHERITANCE_H

/* Notes the environment, limits, signals and descriptors. Call it before ptui changes any of them. */
void inheritance_note(void);

/* Returns that environment. */
char *const *inheritance_environment(void);

/* Before a fork: keeps ptui's own descriptors from the program, and rewinds an input that is a file, so that
 * each run reads the same. */
void inheritance_prepare(void);

/* After it, in the child: puts the limits and signals back. */
void inheritance_restore(void);

#endif
