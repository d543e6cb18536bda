/* naming.h: where a run lands when it is given no output file. */
#pragma once

/* A name that no file has yet, after the scenario's: in results/ if that folder exists here, else in this one. */
char *fl_new_results_path(const char *scenario_path);
