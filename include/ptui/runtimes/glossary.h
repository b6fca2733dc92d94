/* What the functions of a runtime do, and what in the user's code leads to them. */
#ifndef PTUI_RUNTIMES_GLOSSARY_H
#define PTUI_RUNTIMES_GLOSSARY_H

/* Returns a sentence or two about the function, or NULL. */
const char *glossary_explain(const char *name);

#endif
