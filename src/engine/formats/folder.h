/* Which files of a folder are meant as results. */
#pragma once

#include <glib.h>

/* How Memscope's own reports on results begin, so that they are not taken for results. */
#define MS_FLEET_FORMAT_NAME "memscope-fleet"
#define MS_FLEET_CSV_START "file,label,state,odd,"
#define MS_COMPARISON_CSV_START "file,test,series,x_unit,"
#define MS_TABLE_FORMAT_NAME "memscope-table"
#define MS_TABLE_CSV_START "name,started,state,stability,"
#define MS_FIGURES_CSV_HEADER "machine,key,device,value,low,high,unit"
#define MS_METRIC_PREFIX "memscope_"
#define MS_LIMITS_START "# Memscope: "

typedef enum {
    MS_FILE_RESULT,   /* by its name or its start; it may still be damaged, or missing */
    MS_FILE_UNKNOWN,  /* another tool's table, perhaps, or a log */
    MS_FILE_REPORT,   /* a page, a picture, a comparison, a fleet, or what is for another tool */
    MS_FILE_LEFTOVER, /* of an interrupted save or copy, or an editor's backup */
} MsFileRole;

typedef struct {
    char *path;
    MsFileRole role;
    gboolean is_special; /* a folder, or something like a pipe, whose reading may never end */
} MsListedFile;

/* MsListedFiles in the order of their names, without hidden ones. The caller owns the array, which
 * is empty after an error. */
GArray *ms_folder_list(const char *folder, GError **error);

/* The same for a file that the user has named, so it is a result unless it is surely a report.
 * It borrows `path`. */
MsListedFile ms_file_examine(const char *path);

static inline gboolean ms_file_is_worth_reading(const MsListedFile *file)
{
    return file->role <= MS_FILE_UNKNOWN && !file->is_special;
}
