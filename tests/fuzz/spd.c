/* A libFuzzer target: whatever an EEPROM holds, what is read from it must be fit to show. */
#include "engine/machine/modules/spd.h"
#include "engine/base/each.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void decode(const guint8 *dump, gsize size)
{
    g_autoptr(MsSpd) spd = ms_spd_decode(dump, size);

    if (!spd)
        return;
    g_assert_true(!spd->part || g_str_is_ascii(spd->part));
    g_assert_true(spd->profiles->len > 0 && ms_spd_is_alike(spd, spd));
    MS_EACH_IN (const MsSpdProfile, profile, spd->profiles) {
        g_assert_true(profile->speed > 1000 && profile->speed < 20000);
        g_assert_true(profile->cl > 0 && profile->tras < 1000 && profile->volts < 3);
    }
}

static void seal(guint8 *block, gsize size)
{
    guint crc = 0;

    for (gsize bit = 0; bit < 8 * (size - 2); bit++) {
        guint carry = (crc >> 15 ^ (guint)block[bit / 8] >> (7 - bit % 8)) & 1;

        crc = (crc << 1 ^ carry * 0x1021) & 0xffff;
    }
    block[size - 2] = (guint8)crc;
    block[size - 1] = (guint8)(crc >> 8);
}

/* Few changes would get past the CRCs, so each input is tried with those mended too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const gsize blocks[][2] = {{0, 512}, {704, 64}, {768, 64}, {832, 64}, {832, 128}};
    g_autofree guint8 *sealed = g_memdup2(data, size);

    decode(data, size);
    if (size >= 128 && size < 1024)
        seal(sealed, 128);
    for (gsize i = 0; size >= 1024 && i < G_N_ELEMENTS(blocks); i++)
        seal(sealed + blocks[i][0], blocks[i][1]);
    decode(sealed, size);
    return 0;
}
