/* idle.h: cuts the waiting out of a script. Its faults begin and end in the same order as before. */
#pragma once

#include "experiments/shrink/judge.h"

/* Makes each gap between two such moments as short and round as the judge accepts. */
void fl_cut_idle_time(fl_judge *judge, fl_script *script);
