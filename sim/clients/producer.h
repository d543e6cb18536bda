/* producer.h: one partition as its producer meets it: where it sends, what is appended, retried or given up.
 * Retries are unlimited until delivery.timeout.ms. Leaves out the one batch that a stalled leader appends without an
 * answer.
 * Invariant: each record that arrived is acknowledged, failed, in the buffer, or in the writer's unanswered tail. */
#pragma once

#include "sim/state/visit.h"

/* Appends what has arrived, if the partition is flowing. */
void fl_producer_append(const fl_visit *visit);

/* Stops a flowing partition. Records that have no answer yet go back to the buffer. */
void fl_producer_stop(fl_visit *visit);

/* The same, for one that its topic already counts as blocked. */
void fl_producer_take_back(const fl_visit *visit);

/* Finds the producer's target, and starts or stops the flow to it. */
void fl_producer_route(fl_visit *visit);

/* Notes that the target does not answer, once the visit has found which of its followers lag. */
void fl_producer_await_answers(const fl_visit *visit);

/* How many of a blocked partition's records are older than delivery.timeout.ms. */
int64_t fl_failing_records(const fl_visit *visit);

/* Adds the partition's records to its topic's totals, at the end of the trial. */
void fl_producer_finish(const fl_visit *visit);
