/* assets.h: files that the build turns into strings. */
#pragma once

extern const unsigned char fl_asset_chart_min_js[], fl_asset_report_js[], fl_asset_report_css[];
