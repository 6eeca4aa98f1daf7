#include "engine/machine/modules/makers.h"

/* The top bit of each byte is for parity, which not every module or firmware keeps. */
#define WITHOUT_PARITY 0x7f

static const struct {
    guint8 bank, code;
    const char *name;
} makers[] = {
    {0, 0x2c, "Micron"},   {0, 0x2d, "SK Hynix"},      {0, 0x4e, "Samsung"},
    {0, 0x5a, "Winbond"},  {1, 0x14, "SMART"},         {1, 0x18, "Kingston"},
    {1, 0x3a, "PNY"},      {1, 0x4f, "Transcend"},     {1, 0x7a, "Apacer"},
    {2, 0x1e, "Corsair"},  {2, 0x35, "SpecTek"},       {2, 0x7e, "Elpida"},
    {3, 0x0b, "Nanya"},    {3, 0x13, "GeIL"},          {3, 0x14, "Mushkin"},
    {3, 0x25, "Kingmax"},  {4, 0x43, "Ramaxel"},       {4, 0x4b, "ADATA"},
    {4, 0x4d, "G.Skill"},  {4, 0x6f, "Team Group"},    {5, 0x02, "Patriot"},
    {5, 0x1b, "Crucial"},  {6, 0x53, "Silicon Power"}, {6, 0x6d, "V-Color"},
    {6, 0x71, "Innodisk"}, {7, 0x5d, "Goodram"},       {8, 0x13, "Gloway"},
    {8, 0x18, "KLEVV"},    {9, 0x72, "Gigabyte"},      {9, 0x77, "Netac"},
    {10, 0x11, "CXMT"},    {10, 0x42, "Thermaltake"},  {10, 0x6b, "Acer"},
    {10, 0x76, "Lexar"},   {11, 0x12, "Kingbank"},     {12, 0x26, "Timetec"},
};

const char *ms_name_maker(guint8 bank, guint8 code)
{
    for (gsize i = 0; i < G_N_ELEMENTS(makers); i++)
        if (makers[i].bank == (bank & WITHOUT_PARITY) && makers[i].code == (code & WITHOUT_PARITY))
            return makers[i].name;
    return NULL;
}
