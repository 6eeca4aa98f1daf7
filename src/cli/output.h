/* Where results go: standard output and files. */
#pragma once

#include "cli/request.h"
#include "engine/model/event.h"

/* Writes UTF-8 to standard output and flushes it. Control characters become spaces. */
gboolean ms_print(const char *text, GError **error);
gboolean ms_print_taken(char *text, GError **error);
gboolean ms_print_event(const MsEvent *event, GError **error);

/* The same for a screen, which is left empty. Its colours stay. */
gboolean ms_print_screen(MsScreen *screen, GError **error);

/* A paragraph on standard error, in place of the line of progress. */
void ms_print_news(MsParagraph paragraph);

/* A message on standard error, likewise without control characters. */
void ms_print_problem(const char *message);

/* The same for one that must stay a single line, whatever names it holds. Takes `problem`. */
void ms_print_problem_line(char *problem);

/* Whether every file can be written; call it before measuring. */
gboolean ms_output_check(const MsRequest *request, GError **error);

/*
 * The same for a command that reads its operands, files or folders: a file must be none of
 * them, unless the command `may_rewrite` its runs and nothing is lost by that.
 */
gboolean ms_output_check_inputs(MsRequest *request, gboolean may_rewrite, GError **error);

/* Saves runs that are still going, even if they hold nothing yet. A picture waits for a point. */
gboolean ms_output_checkpoint(MsRequest *request, const GPtrArray *runs, GError **error);

/*
 * Prints the subject (unless it is runs whose events were the output) and writes every file, even
 * after one has failed. Failures after the first are printed.
 */
gboolean ms_output_write(const MsRequest *request, gconstpointer subject, GError **error);

/* Only the files of that. */
gboolean ms_output_save(const MsRequest *request, gconstpointer subject, GError **error);
