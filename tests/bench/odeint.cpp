/* The baseline's equations on Boost.odeint's Cash-Karp stepper, for the last row only. */
#include <array>
#include <boost/numeric/odeint.hpp>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_spline.h>

extern "C" {
#include "baseline.h"
}

void odeint_fly(void *plain)
{
    namespace odeint = boost::numeric::odeint;
    using state = std::array<double, BASELINE_UNKNOWNS>;
    auto *flight = static_cast<baseline *>(plain);
    const auto slopes = [flight](const state &now, state &slope, double range) {
        baseline_slopes(range, now.data(), slope.data(), flight);
    };
    state now{};

    now[BASELINE_FORWARD_SPEED] = flight->shot.speed;
    odeint::integrate_adaptive(odeint::make_controlled<odeint::runge_kutta_cash_karp54<state>>(
                                   flight->odeint_tolerance, flight->odeint_tolerance),
                               slopes, now, 0.0, flight->shot.range, 10.0);
    flight->height = now[BASELINE_HEIGHT];
}
