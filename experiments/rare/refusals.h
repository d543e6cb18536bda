/* refusals.h: the studies that cannot be cut into spells. Each refusal names the cause. */
#pragma once

#include "experiments/rare/pilot.h"

/* What the scenario alone shows. */
gboolean fl_check_spells_possible(const fl_study *study, GError **error);

/* p_loss counts on spells with loss coming independently of each other. This asks the pilot's spells if they do. */
gboolean fl_check_losses_independent(const fl_pilot *pilot, GError **error);
