/* Recognising what people open by mistake, so that the message can say what the file is. */
#ifndef PTUI_IO_FOREIGN_H
#define PTUI_IO_FOREIGN_H

#include "ptui/base/error.h"

/* Returns how many bytes come before the first that neither a text file nor a terminal's log would have. */
size_t foreign_text_length(const uint8_t *head, size_t size);

/* Given a file's first bytes: false, with the cause, if it is plainly something that ptui cannot read. */
bool foreign_check(const uint8_t *head, size_t size, struct error *error);

/* The part of that check which knows the texts of other tools, whose lines can resemble those of a profile.
 */
bool foreign_check_report(const uint8_t *head, size_t size, struct error *error);

/* If the bytes look like a binary file that was handled as text, says what that did to them; else NULL. */
const char *foreign_text_damage(const uint8_t *head, size_t size);

#endif
