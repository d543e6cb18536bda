/* json.h: a part of what a command printed as JSON. */
#pragma once

#include "tests/support/program.h"

/* The value at a path such as "findings|0|id", without blanks and with ' for "; "absent" if there is none.
 * A step of * takes the rest of the path from each item of a list. */
const char *fl_json_at(const char *text, const char *path);

#define assert_json(text, path, expected) assert_string_equal(fl_json_at((text), (path)), (expected))
