/* load.h: loads a scenario written in a test. Whatever these return lasts until the test's folder is left. */
#pragma once

#include "tests/support/program.h"
#include "tests/support/study.h"

#define THREE_BROKERS "cluster: {brokers: 3, racks: 3}\n"
#define ONE_TOPIC "topics: [{name: orders, assignment: [[1, 2, 3]], rate: 10/s}]\n"
#define SMALL THREE_BROKERS ONE_TOPIC

#define REQUEST(yaml, ...) \
    ((fl_study_request){.path = "test.yaml", .text = (yaml), .overrides = (const char *const[]){__VA_ARGS__, NULL}})
#define JUST(yaml) ((fl_study_request){.path = "test.yaml", .text = (yaml)})

/* Fails the test if the study is refused or has a flaw. The caller frees it. */
fl_study *fl_load(fl_study_request request);

/* The study's text, with a line for each warning. */
const char *fl_loaded(fl_study_request request);

/* The message. Fails the test unless the study is refused as bad input. */
const char *fl_refusal(fl_study_request request);
