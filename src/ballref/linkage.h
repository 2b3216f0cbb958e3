/* Gives the public calls C linkage, and exports them from the shared library.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_LINKAGE_H
#define BALLREF_LINKAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define BREF_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define BREF_EXPORT_END _Pragma("GCC visibility pop")
#else
#define BREF_EXPORT_BEGIN
#define BREF_EXPORT_END
#endif

#ifdef __cplusplus
#define BREF_BEGIN_DECLS                                                                           \
    extern "C" {                                                                                   \
    BREF_EXPORT_BEGIN
#define BREF_END_DECLS                                                                             \
    BREF_EXPORT_END                                                                                \
    }
#else
#define BREF_BEGIN_DECLS BREF_EXPORT_BEGIN
#define BREF_END_DECLS BREF_EXPORT_END
#endif

#endif
