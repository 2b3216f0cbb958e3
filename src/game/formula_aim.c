/* The closed form's aim. With wind w, it is at P after t if
 *
 *     v0 t = P (1 + d t) - c t^2,    c = w d + g / 2.
 *
 * Only the length of v0 is known, so this is a quartic. It is solved for s = 1 / t, in which the
 * low arc is the largest root and the best conditioned. */
#include "game/formula.h"

#include "base/constants.h"

#include <gsl/gsl_poly.h>

/* The largest real root of y^3 + a y^2 + b y + c. In flat fire it is one of two that are tiny
 * beside the third, and Cardano's formula loses them: divide the third out. */
static double largest_cubic_root(double a, double b, double c)
{
    double y[3];
    double rest[2];
    const int count = gsl_poly_solve_cubic(a, b, c, &y[0], &y[1], &y[2]);

    if (!(y[0] < 0 && 2 * y[0] < -fabs(a))) {
        return y[count - 1];
    }
    const double product = -c / y[0];
    return gsl_poly_solve_quadratic(1, (product - b) / y[0], product, &rest[0], &rest[1]) == 2
               ? fmax(y[0], rest[1])
               : y[count - 1];
}

/* The real roots of s^4 + a s^3 + b s^2 + c s + e, by Ferrari's split into
 * (s^2 + a s / 2 + y / 2)^2 - (slope s + shift)^2. */
static int solve_quartic(double a, double b, double c, double e, double roots[4])
{
    const double y = largest_cubic_root(-b, a * c - 4 * e, 4 * b * e - a * a * e - c * c);
    const double slope = sqrt(a * a / 4 - b + y);
    const double shift = (a * y / 2 - c) / (2 * slope);
    int count = 0;

    for (int sign = -1; sign <= 1 && slope > 0; sign += 2) {
        count += gsl_poly_solve_quadratic(1, a / 2 + sign * slope, y / 2 + sign * shift,
                                          &roots[count], &roots[count + 1]);
    }
    return count;
}

bool bref_closed_form_aim(const bref_aim_task *task, bref_aim *out)
{
    const bref_vec3 p = task->target;
    bref_game game = *(const bref_game *)task->flyer->context;
    bref_ticker shot;
    double roots[4];

    game.rule.precision = BREF_FLOAT64;
    bref_ticker_start(&shot, &game, task->model, &(bref_state){{0, 0, 0}, {task->speed, 0, 0}});
    const double speed = vec3_norm(shot.launch.velocity);
    const double d = shot.formula_rate;
    const bref_vec3 c = vec3_add_scaled(vec3_scale(task->model->earth.gravity, 0.5),
                                        bref_forces_wind(&shot.forces, shot.launch.position), d);
    const double p2 = vec3_dot(p, p);
    const double pull = 2 * vec3_dot(p, c) / p2;
    const int count = solve_quartic(2 * d, d * d - pull - speed * speed / p2, -d * pull,
                                    vec3_dot(c, c) / p2, roots);

    /* A negative d has a pole at s = -d, and what lies past it is no flight. */
    const double least = fmax(-d, 1 / BREF_MAX_FLIGHT_TIME);
    double s = NAN;
    for (int i = 0; i < count; i++) {
        if (roots[i] > least) {
            s = task->arc == BREF_LOW_ARC ? fmax(s, roots[i]) : fmin(s, roots[i]);
        }
    }
    const bref_vec3 velocity = vec3_add_scaled(vec3_scale(p, s + d), c, -1 / s);
    const double miss = fabs(vec3_norm(velocity) - speed) / (s + d);

    *out = (bref_aim){vec3_unit(velocity), 1 / s};
    return miss <= task->tolerance;
}
