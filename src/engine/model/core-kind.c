#include "engine/model/core-kind.h"

#include "engine/base/each.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

static const MsField fields[] = {
    MS_FIELD(MsCoreKind, name, MS_FIELD_TEXT),
    MS_FIELD(MsCoreKind, cpus, MS_FIELD_TEXT),
    {0},
};

const MsRecordType ms_core_kind_type = {sizeof(MsCoreKind), fields};

char *ms_core_kind_title(const char *name)
{
    static const struct {
        const char *name, *title;
    } known[] = {
        {MS_KIND_PERFORMANCE, N_("Performance cores")},
        {MS_KIND_BALANCED, N_("Balanced cores")},
        {MS_KIND_EFFICIENCY, N_("Efficiency cores")},
        {MS_KIND_LOW_POWER, N_("Low-power cores")},
        {MS_KIND_LARGE_CACHE, N_("Large-cache cores")},
        {MS_KIND_SMALL_CACHE, N_("Small-cache cores")},
        {MS_KIND_UNRANKED, N_("Core type")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        const char *rest =
            g_str_has_prefix(name, known[i].name) ? name + strlen(known[i].name) : NULL;

        if (rest && !*rest)
            return g_strdup(_(known[i].title));
        if (rest && *rest == '-')
            return g_strdup_printf("%s %s", _(known[i].title), rest + 1);
    }
    return g_strdup(name);
}

const MsCoreKind *ms_core_kinds_find(const GPtrArray *kinds, const char *name)
{
    MS_EACH_IN (const MsCoreKind, kind, kinds)
        if (kind->name && g_ascii_strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

char *ms_core_kinds_describe(const GPtrArray *kinds)
{
    GString *text = g_string_new(NULL);

    MS_EACH_IN (const MsCoreKind, kind, kinds) {
        if (!kind->name || !kind->cpus)
            continue;
        ms_join(text, ", ", kind->name);
        ms_join(text, " ", kind->cpus);
    }
    return g_string_free(text, text->len == 0);
}
