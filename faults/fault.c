#include "faults/fault.h"

const char *const fl_fault_kind_names[FL_FAULT_KIND_COUNT] = {
    [FL_FAULT_STOP] = "stop",
    [FL_FAULT_CRASH] = "crash",
    [FL_FAULT_POWER_LOSS] = "power_loss",
    [FL_FAULT_DISK_LOSS] = "disk_loss",
    [FL_FAULT_DIR_FAILURE] = "dir_failure",
    [FL_FAULT_SLOW] = "slow",
    [FL_FAULT_PAUSE] = "pause",
    [FL_FAULT_ISOLATE] = "isolate",
    [FL_FAULT_ROLLING_RESTART] = "rolling_restart",
    [FL_FAULT_REASSIGN] = "reassign",
    [FL_FAULT_ELECT] = "elect",
    [FL_FAULT_SET] = "set",
};
