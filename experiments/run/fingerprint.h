/* fingerprint.h: tells whether two programs would give the same trials. */
#pragma once

/* A digest of the sources that turn a scenario into trials, and of some answers from this machine's libm and GSL. */
char *fl_model_fingerprint(void);
