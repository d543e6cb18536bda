#include "tests/support/test.h"

void fl_assert_between(double value, double low, double high, const char *what, const char *file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.10g, outside [%.10g, %.10g]\n", what, value, low, high);
        _fail(file, line);
    }
}
