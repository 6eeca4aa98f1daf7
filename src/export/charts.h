/* Charts as a folder of pictures. */
#pragma once

#include "export/export.h"

/* The one option "chart-format". */
extern const MsOption ms_chart_format_option;

/* Refuses those ms_picture_options that do not go with charts. */
gboolean ms_charts_check_options(const MsOptions *options, GError **error);

/* Those that ms_charts_save() would write. The caller owns the array. */
GPtrArray *ms_charts_list_paths(const GPtrArray *charts, const char *folder, const char *format);

/*
 * Writes a picture for each of `charts`, which are of ms_charts_of_runs(), into `folder`, and makes
 * that if need be. `format` is a value of that option, and `options` are ms_picture_options.
 * `written` gains each path, which it must free.
 */
gboolean ms_charts_save(const GPtrArray *charts, const char *folder, const char *format,
                        const MsOptions *options, GPtrArray *written, GError **error);
