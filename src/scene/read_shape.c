#include "scene/scene.h"

/* Turns `a` toward `b`. Right angles stay exact. */
static void rotate(bref_vec3 *a, bref_vec3 *b, double angle)
{
    const double cosine = fabs(cos(angle)) < 1e-15 ? 0 : cos(angle);
    const double sine = fabs(sin(angle)) < 1e-15 ? 0 : sin(angle);
    const bref_vec3 first = *a;

    *a = vec3_add_scaled(vec3_scale(first, cosine), *b, sine);
    *b = vec3_add_scaled(vec3_scale(*b, cosine), first, -sine);
}

static bref_status refuse_both(const bref_section *section, bref_field field, bref_field rival,
                               bref_error *err)
{
    return section->entries[field] && section->entries[rival]
               ? bref_section_refuse(section, field, err, "'%s' is given too; give one of the two",
                                     section->entries[rival]->key)
               : BREF_OK;
}

/* Its origin is the middle of its front face. */
static bref_status read_slab(const bref_section *section, bref_shape *shape, bref_error *err)
{
    const double half_height = bref_section_number(section, FIELD_HEIGHT, INFINITY) / 2;
    const double half_width = bref_section_number(section, FIELD_WIDTH, INFINITY) / 2;

    BREF_TRY(refuse_both(section, FIELD_DISTANCE, FIELD_POSITION, err));
    if (!section->entries[FIELD_POSITION]) {
        BREF_TRY(bref_section_require(section, FIELD_DISTANCE, err));
        shape->origin = section->values[FIELD_DISTANCE];
    }
    shape->box = (bref_box){{0, -half_height, -half_width},
                            {section->values[FIELD_THICKNESS].x, half_height, half_width}};
    return bref_section_require(section, FIELD_THICKNESS, err);
}

/* All that lies behind the normal. */
static bref_status read_plane(const bref_section *section, bref_shape *shape, bref_error *err)
{
    const bref_vec3 normal =
        section->entries[FIELD_NORMAL] ? section->values[FIELD_NORMAL] : (bref_vec3){0, 1, 0};

    if (!(vec3_norm(normal) > 1e-100)) {
        return bref_section_refuse(section, FIELD_NORMAL, err, "it has no direction");
    }
    shape->axes[0] = vec3_unit(normal);
    vec3_basis(shape->axes[0], &shape->axes[1], &shape->axes[2]);
    shape->box = (bref_box){{-INFINITY, -INFINITY, -INFINITY}, {0, INFINITY, INFINITY}};
    return bref_section_require(section, FIELD_POSITION, err);
}

/* A box or a sphere, around its origin. */
static bref_status read_solid(const bref_section *section, bref_shape *shape, bref_error *err)
{
    const bref_vec3 half = vec3_scale(section->values[FIELD_SIZE], 0.5);
    const bool is_round = section->kind == SECTION_SPHERE || section->entries[FIELD_RADIUS];

    for (bref_field field = FIELD_DISTANCE; field <= FIELD_HEIGHT; field++) {
        BREF_TRY(refuse_both(section, field, FIELD_SIZE, err));
    }
    BREF_TRY(refuse_both(section, FIELD_RADIUS, FIELD_SIZE, err));
    BREF_TRY(bref_section_require(section, is_round ? FIELD_RADIUS : FIELD_SIZE, err));
    shape->box = (bref_box){{-half.x, -half.y, -half.z}, {half.x, half.y, half.z}};
    shape->rounding = section->values[FIELD_RADIUS].x;
    return bref_section_require(section, FIELD_POSITION, err);
}

bref_status bref_section_shape(const bref_section *section, bref_shape *shape, bref_error *err)
{
    const bool is_slab = section->kind == SECTION_WALL ||
                         (section->kind == SECTION_PLANK && !section->entries[FIELD_SIZE]);
    bref_vec3 *axes = shape->axes;

    *shape = (bref_shape){.origin = section->values[FIELD_POSITION],
                          .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    rotate(&axes[0], &axes[2], section->values[FIELD_YAW].x);
    rotate(&axes[1], &axes[0], section->values[FIELD_TILT].x);
    rotate(&axes[1], &axes[2], section->values[FIELD_ROLL].x);
    return is_slab                          ? read_slab(section, shape, err)
           : section->kind == SECTION_PLANE ? read_plane(section, shape, err)
                                            : read_solid(section, shape, err);
}
