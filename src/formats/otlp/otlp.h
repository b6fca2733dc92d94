/* OpenTelemetry's profiles: messages in protobuf, bare or each behind its length, or in JSON. */
#ifndef PTUI_SRC_FORMATS_OTLP_OTLP_H
#define PTUI_SRC_FORMATS_OTLP_OTLP_H

#include "ptui/formats/common/context.h"
#include "ptui/formats/json/common/tree.h"

format_probe otlp_probe;
format_reader otlp_read;

#define OTLP_KEYS "resourceProfiles resource_profiles dictionary"

bool otlp_is_evident(const struct json_tree *tree, struct json_value root);

/* Reads that message, and any that follow it in the stream. */
bool otlp_read_json(const struct json_tree *tree, struct json_value root, const struct read_context *context);

#endif
