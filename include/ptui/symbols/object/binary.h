/* Programs and libraries on disk. An address here is the file's own, as objdump shows it.
 * A binary reads its tables when they are first needed, so one thread uses it at a time.
 * Texts that it returns live as long as it does. Names are as the linker has them: still mangled. */
#ifndef PTUI_SYMBOLS_OBJECT_BINARY_H
#define PTUI_SYMBOLS_OBJECT_BINARY_H

#include "ptui/base/error.h"
#include "ptui/symbols/object/records.h"

enum binary_form { BINARY_NOT_A_PROGRAM, BINARY_ELF, BINARY_MACH_O, BINARY_PE };

/* Looks at the first bytes. Whatever is not a regular file is no program. */
enum binary_form binary_form_of(const char *path);

/* Opens an ELF file. The error gives the cause, without the file's name. */
struct binary *binary_open(const char *path, struct error *error);

/* Takes over `debug`, a separate debug file of `binary`, as a source of names and lines. */
void binary_attach_debug(struct binary *binary, struct binary *debug);

/* Returns the companion that the binary's own DWARF needs, and that is not where it says. */
struct companion binary_missing_companion(const struct binary *binary);

/* Takes the file at `path` as the companion that is missing, if it has the right id. */
bool binary_offer_companion(struct binary *binary, const char *path);

/* The has_ facts include an attached debug file. Some faults show only once lines have been read. */
const struct binary_facts *binary_facts(const struct binary *binary);

/* Finds the function or PLT stub whose extent holds `address`. Never a neighbour, never a marker. */
bool binary_symbol_at(struct binary *binary, uint64_t address, struct binary_symbol *symbol);

/* Finds the extent that .eh_frame gives the function at `address`. Its name is NULL. */
bool binary_unnamed_function_at(struct binary *binary, uint64_t address, struct binary_symbol *function);

/* Finds any defined symbol, markers too. */
bool binary_symbol_named(struct binary *binary, const char *name, struct binary_symbol *symbol);

/* Sets `frames` to the calls at `address`, innermost first; to none if no function holds it.
 * Without `wants_lines`, only the symbol table is read. */
void binary_frames_at(struct binary *binary, uint64_t address, bool wants_lines, binary_frames *frames);

/* Returns the `size` bytes of code at `address`, or NULL if the file does not hold them all. */
const uint8_t *binary_code_at(const struct binary *binary, uint64_t address, size_t size);

/* Frees its debug files too. NULL passes. */
void binary_free(struct binary *binary);

#endif
