/* picture.h: a copy of the model's state, whose offsets can be brought up to any later time.
 * The model works out offsets only when it visits a partition. Visiting a copy leaves the trial as it would have been
 * unwatched, and shows how things stood at the very start of the next step. */
#pragma once

#include <glib.h>

#include "sim/state/visit.h"

typedef struct {
    fl_sim *sim;
    fl_visit *partitions; /* valid after fl_picture_advance */
    GPtrArray *copies;
} fl_picture;

fl_picture fl_picture_new(const fl_cluster *cluster);
void fl_picture_free(fl_picture *picture);

void fl_picture_take(fl_picture *picture, const fl_sim *sim);
void fl_picture_advance(fl_picture *picture, fl_time now);

/* Of consumers and transactional producers, to partitions' leaders. */
int32_t fl_link_count(const fl_sim *sim);
