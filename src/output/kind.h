/* Kinds of quantity, and how each is named for programs and shown to people. */
#ifndef OUTPUT_KIND_H
#define OUTPUT_KIND_H

#include <stdbool.h>

/* Values are always handed over in SI and radians. */
typedef enum quantity_kind {
    /*                    in CSV and JSON   in tables: metric, imperial */
    KIND_TEXT,
    KIND_FLAG,         /* true, false       yes, no */
    KIND_COUNT,        /*                   a whole number */
    KIND_NUMBER,       /*                   six significant digits */
    KIND_RATIO,        /*                   three decimals: Mach, Cd */
    KIND_PERCENT,      /* 0 to 1            % */
    KIND_DISTANCE,     /* _m                m, yd: far, to a tenth */
    KIND_POSITION,     /* _m                m, ft: to a millimetre */
    KIND_OFFSET,       /* _m                cm, in */
    KIND_LENGTH,       /* _m                each value in the unit that suits it: errors */
    KIND_SPEED,        /* _mps              m/s, ft/s */
    KIND_ACCELERATION, /* _mps2             m/s2, ft/s2 */
    KIND_TIME,         /* _s                s */
    KIND_FREQUENCY,    /* _hz               Hz */
    KIND_MRAD,         /* _rad              mrad */
    KIND_MOA,          /* _rad              MOA */
    KIND_DEGREES,      /* _rad              deg */
    KIND_COORDINATE,   /* _deg              deg: latitude and longitude */
    KIND_MASS,         /* _kg               g, gr */
    KIND_ENERGY,       /* _j                J, ft lbf */
    KIND_DENSITY,      /* _kgm3             kg/m3, lb/ft3 */
    KIND_PRESSURE,     /* _pa               hPa, inHg */
    KIND_TEMPERATURE   /* _k                C, F */
} quantity_kind;

/* shown = (SI - offset) / size */
typedef struct shown_unit {
    const char *name;
    double size;
    int decimals; /* negative: that many significant digits */
    double offset;
} shown_unit;

const char *kind_suffix(quantity_kind kind);
shown_unit kind_unit(quantity_kind kind, bool imperial);

/* The value for CSV and JSON. */
double kind_exported(quantity_kind kind, double value);

/* Returned by value: printf("%s", spell_length(miss, false).text). NaN is spelled "-". */
typedef struct spelling {
    char text[48];
} spelling;

/* For prose, to two or three digits in the unit that suits: "41 cm", "0.02 mm", "1.3 in". */
spelling spell_length(double metres, bool imperial);

/* For prose, with its unit: "800.0 m/s". */
spelling spell_quantity(double value, quantity_kind kind, bool imperial);

/* For a table, whose heading has the unit: "800.0". */
spelling spell_cell(double value, quantity_kind kind, bool imperial);

#endif
