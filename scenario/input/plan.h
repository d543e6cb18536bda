/* plan.h: the JSON that kafka-reassign-partitions reads and prints. */
#pragma once

#include "scenario/input/source.h"
#include "sim/cluster/cluster.h"

typedef struct {
    char *topic;
    int32_t partition;
    int32_t replicas[FL_SLOTS_MAX]; /* broker ids, without repeats */
    int replica_count;
} fl_plan_entry;

/* The fl_plan_entry of the file's one plan, or of its Proposed block if it has two. No partition comes twice. */
GArray *fl_plan_read(const char *path, GError **error);

/* An empty list of fl_plan_entry, which owns their topics' names. */
GArray *fl_plan_new(void);

/* The entry has no replicas yet, and lasts until the next is added. */
fl_plan_entry *fl_plan_add(GArray *entries, const fl_cluster *cluster, int32_t partition);

GString *fl_plan_text(const GArray *entries);

/* For readers of files that hold more than a plan. */
typedef enum { FL_PLAN_UNTITLED, FL_PLAN_CURRENT, FL_PLAN_PROPOSED } fl_plan_title;

/* Moves *at past a heading that --generate or --execute prints, if one is there. */
bool fl_plan_scan_title(const char **at, fl_plan_title *title);
bool fl_is_plan(const fl_json *document);
GArray *fl_plan_entries(const fl_json *document, fl_place place, GError **error);
