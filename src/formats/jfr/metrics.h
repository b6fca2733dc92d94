/* The kinds of events that become samples, and the metrics that they make. */
#ifndef PTUI_SRC_FORMATS_JFR_METRICS_H
#define PTUI_SRC_FORMATS_JFR_METRICS_H

#include "ptui/profile/builder.h"

/* A sample's group in the builder. */
enum jfr_source {
    SOURCE_JAVA,  /* the JDK's samples of threads in Java code */
    SOURCE_CPU,   /* async-profiler's, by a CPU clock */
    SOURCE_EVENT, /* its, by anything else */
    SOURCE_CPU_TIME,
    SOURCE_WALL,
    SOURCE_NATIVE,
    SOURCE_ALLOCATION,
    SOURCE_NEW_TLAB,
    SOURCE_OUTSIDE_TLAB,
    SOURCE_LIVE,
    SOURCE_MALLOC,
    SOURCE_LOCK, /* from here on, waits */
    SOURCE_PARK,
    SOURCE_WAIT,
    SOURCE_SLEEP,
    SOURCE_SOCKET,
    SOURCE_FILE,
    SOURCE_NONE,
};

/* A sample's values until all chunks are read. The amount is in nanoseconds or bytes. */
enum { JFR_COUNT, JFR_AMOUNT, JFR_VALUES };

/* Gives the profile the metrics of the sources that its samples have. */
void jfr_metrics_finish(struct builder *builder);

#endif
