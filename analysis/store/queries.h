/* queries.h: the named queries that come with the program. docs/sql.md lists them. */
#pragma once

#include <glib.h>

/* Its SQL may use :policy, :trial, :topic and :partition, each NULL if not given. */
typedef struct {
    const char *name, *summary, *sql;
    gboolean of_one_trial; /* it needs :policy and :trial, and that trial's events */
} fl_named_query;

extern const fl_named_query fl_named_queries[]; /* ended by one without a name */

const fl_named_query *fl_find_named_query(const char *name);
