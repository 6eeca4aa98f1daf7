/* A card as a picture. */
#pragma once

#include "engine/report/card.h"
#include "plot/picture.h"

/* `options` are of the set ms_picture_options. Without a size, it is as tall as its content. */
GBytes *ms_postcard_render(const MsPostcard *card, const MsOptions *options, MsPictureFormat format,
                           GError **error);
