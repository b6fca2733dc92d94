#include "assembler.h"

const char *assembler_format(struct assembler *assembler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_cut(&assembler->text, 0);
    buffer_vformat(&assembler->text, format, arguments);
    va_end(arguments);
    return intern_keep(&assembler->assembly->strings, buffer_text(&assembler->text));
}
