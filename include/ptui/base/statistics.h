/* Student's t distribution. With INFINITY degrees of freedom it is the normal one. */
#ifndef PTUI_BASE_STATISTICS_H
#define PTUI_BASE_STATISTICS_H

/* Returns the probability that chance goes more than `t` standard errors from zero, either way. */
double student_chance(double t, double freedom);

/* Returns the standard errors that chance passes with that probability, either way. */
double student_limit(double chance, double freedom);

#endif
