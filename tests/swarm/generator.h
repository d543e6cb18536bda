/* generator.h: one seed gives one random scenario, as the YAML that a user would write.
 * Each seed first picks which features exist at all, so that a few meet often. Each setting and fault has an indented
 * line of its own, which is what shrinking removes. */
#pragma once

#include <stdint.h>

/* From this seed on, brokers are also replaced, added and removed, and named links cut. */
enum { FL_FIRST_TURNOVER_SEED = 1000000000 };

/* Most last a month, with spare bandwidth and every fault over in the first day. The rest end amid their faults. */
char *fl_swarm_scenario(uint32_t seed);

/* One that faultline-drill can play on real Kafka in at most 150 s. */
char *fl_drillable_scenario(uint32_t seed);
