"""Makes up modules' EEPROMs. A profile is (MT/s, CL, tRCD, tRP, tRAS, volts)."""
import binascii
import struct

SERIAL = b"SCRT"
G_SKILL, HYNIX, SAMSUNG = b"\x04\xcd", b"\x80\xad", b"\x80\xce"


def _seal(dump, start, size):
    end = start + size - 2
    struct.pack_into("<H", dump, end, binascii.crc_hqx(dump[start:end], 0))


def _put(dump, start, data):
    dump[start:start + len(data)] = data


def _times(profile):
    period = 2_000_000 // profile[0]
    return [period, *(clocks * period for clocks in profile[1:5])]


def _label(dump, start, part, part_bytes, chips):
    _put(dump, start, G_SKILL + bytes(3) + SERIAL + part.ljust(part_bytes) + b"\0" + chips)


def _put_ddr4(dump, profile, period_at, times_at, period_fine_at, times_fine_at):
    period, *times, tras = _times(profile)
    places = [(period_at, period_fine_at), *((times_at + n, times_fine_at - n) for n in range(3))]
    for time, (coarse, fine) in zip([period, *times], places):
        dump[coarse] = -(-time // 125)
        dump[fine] = (time - 125 * dump[coarse]) % 256
    struct.pack_into(">H", dump, times_at + 3, 0x1000 | tras // 125)


def ddr4(jedec=(2133, 15, 15, 15, 36), xmp=(), part=b"KIT-4", chips=SAMSUNG, ranks=1):
    dump = bytearray(512)
    dump[2], dump[12] = 0x0c, (ranks - 1) << 3 | 1
    _put_ddr4(dump, jedec, 18, 24, 125, 123)
    _seal(dump, 0, 128)
    _label(dump, 320, part, 20, chips)
    if xmp:
        _put(dump, 384, bytes([0x0c, 0x4a, (1 << len(xmp)) - 1, 0x20]))
    for start, profile in zip((393, 440), xmp):
        dump[start] = 0x80 | round(profile[5] * 100) - 100
        _put_ddr4(dump, profile, start + 3, start + 8, start + 38, start + 37)
    return dump


def _put_ddr5(dump, profile, period_at, times_at, volts_at=None):
    period, *times = _times(profile)
    struct.pack_into("<H", dump, period_at, period)
    struct.pack_into("<4H", dump, times_at, *times)
    if volts_at:
        dump[volts_at] = 0x20 | round((profile[5] - 1) * 20)


def ddr5(jedec=(4800, 40, 39, 39, 77), xmp=(), expo=(), part=b"KIT-5", chips=HYNIX, ranks=1):
    dump = bytearray(1024)
    dump[2], dump[234] = 0x12, (ranks - 1) << 3
    _put_ddr5(dump, jedec, 20, 30)
    _seal(dump, 0, 512)
    _label(dump, 512, part, 30, chips)
    if xmp:
        _put(dump, 640, bytes([0x0c, 0x4a, 0x30, (1 << len(xmp)) - 1]))
        _seal(dump, 640, 64)
    for start, profile in zip((704, 768, 832), xmp):
        _put_ddr5(dump, profile, start + 5, start + 13, start + 1)
        _seal(dump, start, 64)
    for start, profile in zip((842, 882), expo):
        _put(dump, 832, b"EXPO\x10" + (b"\x33" if len(expo) > 1 else b"\x03"))
        _put_ddr5(dump, profile, start + 4, start + 6, start)
        _seal(dump, 832, 128)
    return dump


def on_bus(*dumps, driver=None):
    """As umockdev describes them."""
    def describe(address, dump):
        name = driver or ("ee1004" if len(dump) <= 512 else "spd5118")
        return (f"\nP: /devices/i2c-0/0-{address:04x}\nE: SUBSYSTEM=i2c\nE: DRIVER={name}\n"
                f"L: driver=../../../bus/i2c/drivers/{name}\nH: eeprom={dump.hex().upper()}\n")
    return "".join(describe(0x50 + index, dump) for index, dump in enumerate(dumps))
