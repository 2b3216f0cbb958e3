# The reference with its two checks. On the left is the per-tick path, with its miss below; on the
# right the published points, with their residuals below.
# CURVE and ROWS are as in trajectory.gp. TICK has the axis, the game's range, path and windage, and
# its miss, stepping, physics and sideways miss. PUBLISHED has the axis, the speed, the difference in
# distance flown and what is allowed. Variables: TITLE, SIDEWAYS, BY_TIME, MODEL, RATE, and
# SIGNED: the misses are heights, not sizes.

x(value) = value / CURVE_size[1]
offset(value) = value / CURVE_size[2]
speed(value) = value / CURVE_size[4]
X_TEXT = with_unit(CURVE_heading[1], CURVE_unit[1])
GAME = sprintf('%s at %.4g Hz', MODEL, RATE)

stats CURVE using (x($1)) name 'AXIS' nooutput
stats CURVE using (speed($4)) name 'SPEED' nooutput
MISS_max = 0
if (TICK_rows > 0) { stats TICK using (abs($5) + abs($6) / 2) name 'MISS' nooutput }
set xrange [AXIS_min:AXIS_max > AXIS_min ? AXIS_max : AXIS_min + 1]

# The terminal's lines are too few for the residuals, which the text gives.
SPLIT = 0.43
TOP = chosen(TITLE) eq '' ? 0.97 : 0.92
panel(left, right, bottom, top) = sprintf('set margins at screen %g, at screen %g, at screen %g, ' . \
    'at screen %g', left, right, bottom, top)
set multiplot title chosen(TITLE)

evaluate (TEXT_ONLY ? panel(0.08, 0.97, 0.54, 0.9) : panel(0.1, 0.485, SPLIT, TOP))
Y_TEXT = with_unit(SIDEWAYS || BY_TIME ? 'From the line of sight' : 'Path', CURVE_unit[2])
set title titled('', Y_TEXT)
set ylabel beside(Y_TEXT)
if (!TEXT_ONLY) { set format x '' }
set key inside left bottom vertical width 0 height 0.3 samplen 2.5 noautotitle
LOFTED = CURVE_size[2] > 0.1
if (LOFTED) { set key at graph 0.5, graph 0.18 center bottom }
set offsets 0, 0, graph 0.03, graph 0.03
shown = '2' . (SIDEWAYS ? ' 3' : '') . (BY_TIME ? ' 5' : '')
name(i) = words(shown) == 1 ? 'Reference' : 'Reference ' . word('- path windage - range', i)
plot for [i in shown] CURVE skip 1 using (x($1)):(offset(column(i + 0))) with lines \
        linestyle (i eq '2' ? 1 : i eq '3' ? 6 : 4) linewidth UNDER dashtype solid title name(i + 0), \
    for [i in shown] TICK skip 1 using (x(BY_TIME ? $1 : $2)):(offset(column(i eq '5' ? 2 : i + 1))) \
        with lines linestyle 2 linewidth OVER title (i eq '2' ? GAME : '')

evaluate (TEXT_ONLY ? panel(0.08, 0.97, 0.1, 0.42) : panel(0.595, 0.975, SPLIT, TOP))
Y_TEXT = with_unit('Speed', CURVE_unit[4])
set title titled('', Y_TEXT)
set ylabel beside(Y_TEXT)
if (TEXT_ONLY) { set xlabel X_TEXT }
set yrange [0 < *:*]
if (SPEED_max - SPEED_min < 1e-6 * SPEED_max + 1e-9) { set yrange [SPEED_min - 1:SPEED_max + 1] }
set key inside right top
plot CURVE skip 1 using (x($1)):(speed($4)) with lines linestyle 1 title 'Reference', \
    for [i = 1:(PUBLISHED_rows > 0)] PUBLISHED skip 1 using (x($1)):(speed($2)) with points \
        linestyle 7 pointtype 6 pointsize 0.9 linewidth 1.2 title 'Published, scaled'

if (!TEXT_ONLY) {
    set format x '%g'
    set xlabel X_TEXT
    unset offsets

    evaluate panel(0.1, 0.485, 0.115, SPLIT - 0.04)
    # A miss of metres is shown in the unit of ranges.
    FAR = MISS_max >= 10 && !BY_TIME
    size = FAR ? CURVE_size[1] : TICK_size[5]
    set ylabel with_unit(SIGNED ? 'Miss, upward' : 'Size of the miss', FAR ? CURVE_unit[1] : TICK_unit[5])
    set yrange [* < 0:1e-4 < *]
    set offsets 0, 0, graph 0.35, 0
    set ytics round_step(MISS_max / size / 1.5 + 1e-4)
    set key left top vertical maxrows 2
    if (TICK_rows > 0) {
        plot for [i = 5:(SIGNED && SIDEWAYS ? 8 : 7)] TICK skip 1 using (x($1)):(column(i) / size) with lines \
            linestyle word('2 7 3 4', i - 4) + 0 dashtype i - 4 linewidth nested(i - 4, 4) \
            title TICK_heading[i]
    } else {
        set label 1 'The game does not fly this shot' at graph 0.5, 0.5 center
        plot [] [0:1] NaN
    }

    evaluate panel(0.595, 0.975, 0.115, SPLIT - 0.04)
    set ylabel with_unit('Distance residual', PUBLISHED_unit[3])
    set yrange [*:*]
    unset offsets
    set ytics autofreq
    far(value) = value / PUBLISHED_size[3]
    unset label 1
    if (PUBLISHED_rows > 0) {
        plot PUBLISHED skip 1 using (x($1)):(-far($4)):(far($4)) with filledcurves \
                fillcolor rgb PALE title 'Allowed', \
            PUBLISHED skip 1 using (x($1)):(far($3)) with points linestyle 7 pointtype 6 \
                pointsize 0.9 linewidth 1.2
    } else {
        set label 1 'No published table covers this shot' at graph 0.5, 0.5 center
        unset ytics
        unset ylabel
        unset grid
        plot [] [0:1] NaN
    }
}
unset multiplot
