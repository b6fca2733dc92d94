/* Units of measure, and values written in them. */
#ifndef PTUI_BASE_UNITS_H
#define PTUI_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

enum unit_family { UNIT_COUNT, UNIT_TIME, UNIT_MEMORY, UNIT_GCU, UNIT_OTHER };

struct unit {
    enum unit_family family;
    double size;        /* in the family's smallest unit */
    const char *symbol; /* for UNIT_OTHER, the name that was parsed, not a copy */
};

/* A formatted value, returned whole so that no caller manages a buffer. */
struct numeral {
    char text[64];
};

/* Recognises the names that pprof does, in any case, singular or plural. */
struct unit unit_parse(const char *name);

/* Whether a value in one unit can be expressed in the other. */
bool unit_convertible(struct unit a, struct unit b);

/* Multiplies, rounding half away from zero; false if the result does not fit. */
bool unit_scale(int64_t value, double factor, int64_t *scaled);

/* For the screen: 720ms, 1.20s, 3m12s, 4.5 MiB, 1,438, 12.3M. */
struct numeral unit_for_people(int64_t value, struct unit unit);

/* For text reports, with no space: 4.50MB. In `fixed` if it is given and fits, else scaled to the value. */
struct numeral unit_for_scripts(int64_t value, struct unit unit, const struct unit *fixed);

/* The same two for a value that need not be whole, such as a quotient. Below 1 it keeps its digits:
 * 0.25ns. */
struct numeral fraction_for_people(double value, struct unit unit);
struct numeral fraction_for_scripts(double value, struct unit unit, const struct unit *fixed);

/* Every digit, without a unit. A count in thousandths or less has a decimal point: 31.23. */
struct numeral unit_exact(int64_t value, struct unit unit);

/* With a comma between thousands. */
struct numeral unit_grouped(int64_t value);

/* 28.1%. Only none is "0%" and only all is "100%". */
struct numeral percent_for_people(double fraction);

/* As pprof writes it, without padding: 28.13%, 0.033%. */
struct numeral percent_for_scripts(double fraction);

/* Puts a plus sign before a positive change. */
struct numeral numeral_signed(struct numeral digits, int64_t change);

/* Puts "/op" after anything but a bare 0. */
struct numeral numeral_per_op(struct numeral digits);

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

#endif
