#include "engine/model/unit.h"

#include "engine/model/test.h"

#define TIME(symbol, seconds)                                                                      \
    {                                                                                              \
        (symbol), MS_QUANTITY_TIME, MS_BETTER_LOWER, .base = "seconds", (seconds)                  \
    }

const MsUnit ms_unit_bytes = {"B", MS_QUANTITY_BYTES, .spacing = MS_SPACING_OCTAVES};
const MsUnit ms_unit_pages = {"pages", .spacing = MS_SPACING_OCTAVES};
const MsUnit ms_unit_cpus = {.symbol = "CPU"};
const MsUnit ms_unit_seconds = TIME("s", 1);
const MsUnit ms_unit_microseconds = TIME("µs", 1e-6);
const MsUnit ms_unit_nanoseconds = TIME("ns", 1e-9);
const MsUnit ms_unit_gb_per_second = {"GB/s", MS_QUANTITY_RATE, MS_BETTER_HIGHER,
                                      .base = "bytes_per_second", 1e9};
const MsUnit ms_unit_celsius = {.symbol = "°C"};
const MsUnit ms_unit_watts = {.symbol = "W"};
const MsUnit ms_unit_megahertz = {.symbol = "MHz"};
const MsUnit ms_unit_percent = {"%", .base = "ratio", 0.01};

static const MsUnit *const shared_units[] = {
    &ms_unit_bytes, &ms_unit_nanoseconds, &ms_unit_gb_per_second, &ms_unit_pages,
    &ms_unit_cpus,  &ms_unit_seconds,     &ms_unit_microseconds,  &ms_unit_celsius,
    &ms_unit_watts, &ms_unit_megahertz,   &ms_unit_percent,
};

/*
 * People also put figures of their own in Memscope's formats, in units that nothing declares. These
 * spellings leave no doubt: a time, perhaps for each of something, or an amount in each time.
 */
#define TIMES "[pnuµμm]?s|[nuµμm]?secs?|min|h|cycles?|clks?|clocks?|ticks?"

static const struct {
    const char *pattern;
    MsUnit meaning;
} foreign_units[] = {
    {"^(" TIMES ")(/.+)?$", {"", MS_QUANTITY_TIME, .better = MS_BETTER_LOWER}},
    {"^.+/(" TIMES ")$|^[kMGT]?(ops|flops|iops|bps)$",
     {"", MS_QUANTITY_RATE, .better = MS_BETTER_HIGHER}},
};

static gboolean is_spelt_like(const char *symbol, gsize index)
{
    static GRegex *compiled[G_N_ELEMENTS(foreign_units)];

    if (g_once_init_enter(&compiled[index]))
        g_once_init_leave(&compiled[index],
                          g_regex_new(foreign_units[index].pattern, G_REGEX_CASELESS, 0, NULL));
    return g_regex_match(compiled[index], symbol, 0, NULL);
}

const MsUnit *ms_unit_find(const char *symbol)
{
    static const MsUnit unknown = {.symbol = ""};
    const MsAxis *axis;

    for (gsize i = 0; i < G_N_ELEMENTS(shared_units); i++)
        if (g_str_equal(symbol, shared_units[i]->symbol))
            return shared_units[i];
    axis = ms_tests_find_axis(NULL, symbol);
    if (axis)
        return axis->unit;
    for (gsize i = 0; i < G_N_ELEMENTS(foreign_units); i++)
        if (is_spelt_like(symbol, i))
            return &foreign_units[i].meaning;
    return &unknown;
}

MsText ms_format_position(double position, const char *symbol)
{
    MsQuantity quantity = ms_unit_find(symbol)->quantity;

    if (quantity == MS_QUANTITY_BYTES)
        return ms_format_size(position);
    /* A rate on this axis was itself measured, and is no more exact than any other figure. */
    return ms_format_number(ms_round_significant(position, quantity == MS_QUANTITY_RATE ? 4 : 7));
}
