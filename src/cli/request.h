/* What a command was asked for. Its flags are made from MsOption declarations. */
#pragma once

#include "export/export.h"

/* The command fills the first part. */
typedef struct {
    const char *usage;              /* after the program's name */
    const char *help;               /* translated */
    MsOptions *options;             /* the command's own, which it takes; may be NULL */
    const MsExportable *exportable; /* what the command gives; NULL for a mere listing */
    gboolean takes_operands;

    GStrv operands;
    GPtrArray *given;      /* the MsOption of each flag that was typed */
    MsOptions *output;     /* --format, -o, --rows and --card */
    MsOptions *picture;    /* NULL if it gives none */
    gpointer declarations; /* of `output` */
    gboolean has_inputs;
    gboolean has_checkpoint; /* whatever was in the files is gone */
} MsRequest;

/* Sets the options and the operands. Returns FALSE with no error after printing the help. */
gboolean ms_request_parse(MsRequest *request, char **arguments, GError **error);

void ms_request_clear(MsRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MsRequest, ms_request_clear)

/* Whether --format is `name`. */
gboolean ms_format_is(const MsRequest *request, const char *name);

/* Whether --rows is "figures". */
gboolean ms_lists_figures(const MsRequest *request);
