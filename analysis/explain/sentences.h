/* sentences.h: one event of a partition's history, in plain words. */
#pragma once

#include "analysis/explain/history.h"

/* What a story can best do without comes first. */
typedef enum { FL_DETAIL, FL_BACKGROUND, FL_TURN, FL_CRUX } fl_importance;

typedef struct {
    fl_db *db;
    const char *policy;
    const fl_history *history;
    int min_isr; /* these two are as of the event that is being told */
    gboolean acks_all;
} fl_telling;

/* Appends to `text`, or leaves it as it is if the event means nothing to the partition. */
fl_importance fl_tell(const fl_telling *telling, const fl_happening *happening, GString *text);

/* 1, 2 and 3; or none. */
void fl_append_brokers(GString *text, const fl_brokers *brokers);
