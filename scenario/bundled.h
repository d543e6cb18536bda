/* bundled.h: the studies and profiles that come with the program. They lie in share/faultline, beside it or one folder
 * up. */
#pragma once

#include "sim/base/error.h"

/* `name` itself if there is such a file; otherwise the path of the bundled study of that name. */
char *fl_find_scenario(const char *name, GError **error);

char *fl_find_bundled_profile(const char *name, GError **error);

/* Their names, sorted. */
GStrv fl_bundled_studies(void);
GStrv fl_bundled_profiles(void);

/* The text of the study or profile of this name. */
char *fl_bundled_text(const char *name, GError **error);

/* What such a text is about: the first sentence of the comment that it starts with. */
char *fl_bundled_summary(const char *text);

/* Fails if the program was copied away from its studies and profiles. */
gboolean fl_has_bundle(GError **error);
