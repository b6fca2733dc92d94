/* One of perf's records, whose numbers are in this machine's byte order. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_RECORD_H
#define PTUI_SRC_FORMATS_PERF_DATA_RECORD_H

#include "ptui/base/cursor.h"

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct cursor body;
};

#endif
