/* test.h: cmocka, after the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_between(value, low, high) fl_assert_between((value), (low), (high), #value, __FILE__, __LINE__)

void fl_assert_between(double value, double low, double high, const char *what, const char *file, int line);
