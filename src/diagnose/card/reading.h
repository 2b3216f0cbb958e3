/* What a card's headings leave open: which way a column counts, what a drop is measured from, and
 * how large a mil or a click is. */
#ifndef BREF_DIAGNOSE_CARD_READING_H
#define BREF_DIAGNOSE_CARD_READING_H

#include "diagnose/card/card.h"

typedef struct bref_card_reading {
    bref_card *card;
    const bref_card_values *reference; /* at each row; NULL for a table that is only shown */
    double click;                      /* rad; 0 if unknown */
    bool has_mass;                     /* if not, the reference's energies are those of 1 kg */
    bref_check *check;                 /* takes the assumptions, doubts and conventions */
} bref_card_reading;

/* Settles each series, drops those that cannot be read, and fills in card->leading. */
void bref_card_settle(const bref_card_reading *reading);

/* How far a series is from a flight, with most weight near the muzzle, where the flight's own
 * faults are least and a wrong reading stands out. */
double bref_card_distance(const bref_card *card, const bref_card_series *series,
                          const bref_card_values *flight);

/* The series with the sign that makes its path bend down. */
bref_card_series bref_card_counted_upward(const bref_card *card, bref_card_series series);

/* Another size of a unit of angle, under the same name. */
typedef struct bref_angle_namesake {
    const char *unit, *words;
    double named, size; /* rad */
} bref_angle_namesake;

enum { BREF_ANGLE_NAMESAKES = 5 };
extern const bref_angle_namesake BREF_ANGLE_NAMESAKE[BREF_ANGLE_NAMESAKES];

bool bref_card_is_in_unit(const bref_card_series *series, double size);

#endif
