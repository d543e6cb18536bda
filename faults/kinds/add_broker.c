/* add_broker.c: new brokers start, and are given their share of the replicas once they serve. */
#include "faults/turnover.h"

const fl_fault_type fl_add_broker_type = {
    .name = "add_broker", .lasting = true, .resizes = true, .act = fl_add_brokers};
