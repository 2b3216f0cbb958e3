/* Forces of no known kind: polynomials in time along an axis of the path. They are never named.
 * They take up what the causes would otherwise be bent to fit. */
#include "diagnose/terms/terms.h"

/* The variants are the axes of the path, and then a force along it that grows as the speed squared.
 */
enum { LIKE_DRAG = AXIS_COUNT };

/* With one number, the last shape is a drag. */
static bool offer_flexible(BREF_OFFER_PARAMETERS)
{
    bref_start_at(setting, 0);
    return (setting->count > 1 || setting->variant != LIKE_DRAG) &&
           (setting->variant != AXIS_RIGHT || !bref_track_is_flat(premises->track));
}

static void apply_flexible(BREF_APPLY_PARAMETERS)
{
    const bool is_like_drag = setting->variant == LIKE_DRAG;
    setup->flexible = (bref_flexible_force){
        setting, is_like_drag ? AXIS_ALONG : (bref_path_axis)setting->variant, is_like_drag};
}

#define POLYNOMIAL(numbers, price)                                                                 \
    {                                                                                              \
        SLOT_FLEXIBLE, CAUSE_COUNT, price, .variants = BREF_FLEXIBLE_SHAPES, .values = (numbers),  \
                                           .scale = 10, .traits = TRAIT_EXACT,                     \
                                           .offer = offer_flexible, .apply = apply_flexible        \
    }

static const bref_term ROWS[BREF_TERM_VALUES] = {POLYNOMIAL(1, 1.45), POLYNOMIAL(2, 2.1),
                                                 POLYNOMIAL(3, 2.9), POLYNOMIAL(4, 3.7)};

/* The screening takes only the first two. */
const bref_term_section BREF_FLEXIBLE_TERMS = {ROWS, 2};

bool bref_candidate_add_flexible(const bref_premises *premises, bref_candidate *candidate,
                                 int numbers, int shape)
{
    return bref_candidate_add(premises, candidate, &ROWS[numbers - 1], shape);
}
