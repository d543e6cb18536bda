/* units.h: quantities as people write them. Each error says what was found and what would be accepted. */
#pragma once

#include "analysis/error.h"
#include "sim/time.h"

/* 500ms, 90s, 10m, 2h, 30d, 1y */
gboolean fl_parse_time(const char *text, fl_time *time, GError **error);

/* 100B, 1KB, 2GiB */
gboolean fl_parse_size(const char *text, double *bytes, GError **error);
