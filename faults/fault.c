#include "faults/fault.h"

extern const fl_fault_type fl_stop_type, fl_crash_type, fl_power_loss_type, fl_disk_loss_type, fl_dir_failure_type,
    fl_slow_type, fl_pause_type, fl_isolate_type, fl_rolling_restart_type, fl_reassign_type, fl_elect_type, fl_set_type,
    fl_cancel_reassignment_type, fl_add_broker_type, fl_remove_broker_type;

const fl_fault_type *const fl_fault_types[FL_FAULT_KIND_COUNT] = {
    [FL_FAULT_STOP] = &fl_stop_type,
    [FL_FAULT_CRASH] = &fl_crash_type,
    [FL_FAULT_POWER_LOSS] = &fl_power_loss_type,
    [FL_FAULT_DISK_LOSS] = &fl_disk_loss_type,
    [FL_FAULT_DIR_FAILURE] = &fl_dir_failure_type,
    [FL_FAULT_SLOW] = &fl_slow_type,
    [FL_FAULT_PAUSE] = &fl_pause_type,
    [FL_FAULT_ISOLATE] = &fl_isolate_type,
    [FL_FAULT_ROLLING_RESTART] = &fl_rolling_restart_type,
    [FL_FAULT_REASSIGN] = &fl_reassign_type,
    [FL_FAULT_ELECT] = &fl_elect_type,
    [FL_FAULT_SET] = &fl_set_type,
    [FL_FAULT_CANCEL_REASSIGNMENT] = &fl_cancel_reassignment_type,
    [FL_FAULT_ADD_BROKER] = &fl_add_broker_type,
    [FL_FAULT_REMOVE_BROKER] = &fl_remove_broker_type,
};
