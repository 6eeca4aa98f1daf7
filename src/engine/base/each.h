#pragma once

#include <glib.h>

/* A loop in which `item` points to each element of a GArray in turn. */
#define MS_EACH(type, item, array)                                                                 \
    for (const type *(item) = (const type *)(array)->data;                                         \
         (item) && (item) < (const type *)(array)->data + (array)->len; (item)++)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
/* A loop in which `item` is each pointer of a GPtrArray in turn. The loop must not resize it. */
#define MS_EACH_IN(type, item, array)                                                              \
    for (type * (item), **item##_place = (type **)(array)->pdata;                                  \
         item##_place && item##_place < (type **)(array)->pdata + (array)->len &&                  \
         ((item) = *item##_place, TRUE);                                                           \
         item##_place++)
/* NOLINTEND(bugprone-macro-parentheses) */
