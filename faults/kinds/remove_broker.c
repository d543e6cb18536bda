/* remove_broker.c: brokers are drained, and each is stopped for good once it has no replica left. */
#include "faults/turnover.h"

const fl_fault_type fl_remove_broker_type = {
    .name = "remove_broker", .lasting = true, .resizes = true, .act = fl_remove_brokers};
