/* Profiles in JSON: V8's and speedscope's. */
#ifndef PTUI_SRC_FORMATS_JSON_JSON_H
#define PTUI_SRC_FORMATS_JSON_JSON_H

#include "ptui/formats/common/context.h"

format_probe json_profile_probe;
format_reader json_profile_read;

#endif
