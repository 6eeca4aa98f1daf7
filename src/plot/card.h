/* A card as a picture. */
#pragma once

#include "engine/report/card.h"
#include "plot/picture.h"

/* `options` are of the set ms_picture_options. Without a size, it is as tall as its content. */
GBytes *ms_card_render(const MsCard *card, const MsOptions *options, MsPictureFormat format,
                       GError **error);

/* Draws across the top of `bounds`, and takes that off. It borrows the picture's texts. */
void ms_card_draw(const MsCard *card, const MsPicture *picture, MsCanvas *canvas, MsRect *bounds);
