/* The pressure under a resting body. */
#include "ballref.h"
#include "base/error.h"
#include "base/vec3.h"

#define COLLINEAR 1e-10  /* rad: a smaller turn is rounding */
#define LEAST_WIDTH 1e-8 /* of the points' extent, for them to have an area */
#define MOST_WARP                                                                                  \
    0.05 /* of that extent, out of their plane: it allows for points typed to 1 mm                 \
          */

static size_t farthest_from_first(const bref_vec3 points[], size_t count)
{
    size_t farthest = 0;
    for (size_t i = 1; i < count; i++) {
        if (vec3_distance(points[i], points[0]) > vec3_distance(points[farthest], points[0])) {
            farthest = i;
        }
    }
    return farthest;
}

/* The normal of the widest triangle on the edge from the first point to `corner`. */
static bref_vec3 rough_normal(const bref_vec3 points[], size_t count, size_t corner)
{
    const bref_vec3 edge = vec3_sub(points[corner], points[0]);
    bref_vec3 widest = {0, 0, 0};
    for (size_t i = 1; i < count; i++) {
        const bref_vec3 normal = vec3_cross(edge, vec3_sub(points[i], points[0]));
        widest = vec3_norm(normal) > vec3_norm(widest) ? normal : widest;
    }
    return widest;
}

/* The next corner of the convex hull, anticlockwise about the unit normal. */
static size_t next_corner(const bref_vec3 points[], size_t count, bref_vec3 normal, size_t corner)
{
    bref_vec3 edge = {0, 0, 0};
    size_t next = corner;
    for (size_t i = 0; i < count; i++) {
        const bref_vec3 other = vec3_sub(points[i], points[corner]);
        const double turn = vec3_dot(normal, vec3_cross(edge, other));
        const double noise = COLLINEAR * vec3_norm(edge) * vec3_norm(other);
        if (turn < -noise || (turn <= noise && vec3_norm(other) > vec3_norm(edge))) {
            edge = other;
            next = i;
        }
    }
    return next;
}

/* Its length is the hull's area. For four corners it is half the diagonals' cross product. */
static bref_vec3 hull_area(const bref_vec3 points[], size_t count, bref_vec3 normal, size_t first)
{
    bref_vec3 area = {0, 0, 0};
    size_t corner = next_corner(points, count, normal, first);
    for (size_t i = 0; i < count && vec3_distance(points[corner], points[first]) > 0; i++) {
        const size_t next = next_corner(points, count, normal, corner);
        area = vec3_add_scaled(area,
                               vec3_cross(vec3_sub(points[corner], points[first]),
                                          vec3_sub(points[next], points[first])),
                               0.5);
        corner = next;
    }
    return area;
}

bref_status bref_resting_pressure(double mass, double gravity, const bref_vec3 contacts[],
                                  size_t count, double *pressure, bref_error *err)
{
    if (count < 3) {
        return bref_fail(err, BREF_ERR_INPUT, "an area needs three points or more, not %zu", count);
    }
    const size_t corner = farthest_from_first(contacts, count);
    const double size = vec3_distance(contacts[corner], contacts[0]);
    const bref_vec3 normal = rough_normal(contacts, count, corner);

    if (!(vec3_norm(normal) > LEAST_WIDTH * size * size)) {
        return bref_fail(err, BREF_ERR_INPUT, "the points lie on one line, so they have no area");
    }
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(vec3_dot(vec3_unit(normal), vec3_sub(contacts[i], contacts[0]))) <
              MOST_WARP * size)) {
            return bref_fail(err, BREF_ERR_INPUT, "the points do not lie in one plane");
        }
    }
    const bref_vec3 area = hull_area(contacts, count, vec3_unit(normal), corner);
    *pressure = mass * fabs(gravity * area.y) / vec3_dot(area, area);
    return mass >= 0 && isfinite(*pressure)
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT,
                           "the mass must be 0 or more, and the weight finite");
}
