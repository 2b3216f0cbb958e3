# Random shots about the nominal one. DATA has their offsets in range, path and windage.
# Variables: UP (the column to draw upward), CEP and TARGET (radii in m; 0 for none).

shown(value) = value / DATA_size[3]
stats DATA using (abs(shown($3))):(abs(shown(column(UP)))) nooutput
larger(a, b) = a > b ? a : b
edge = 1.08 * larger(larger(STATS_max_x, STATS_max_y), larger(shown(TARGET), 1e-3))

Y_TEXT = with_unit(DATA_heading[UP] . ' the nominal shot', DATA_unit[3])
set title titled(sprintf('Points of impact (%d shots drawn)', DATA_rows), Y_TEXT)
set xlabel with_unit('Right of the nominal shot', DATA_unit[3])
set ylabel beside(Y_TEXT)
set size square
set bmargin 6
set key at screen 0.5, screen 0.01 center bottom horizontal
set xrange [-edge:edge]
set yrange [-edge:edge]
set parametric
set trange [0:2 * pi]
array RADII[2] = [CEP, TARGET]
array NAMES[2] = ['CEP', 'Target']
plot DATA using (shown($3)):(shown(column(UP))) with points linestyle 1 pointsize 0.25 title 'Shots', \
    for [i = 1:(TARGET > 0 ? 2 : 1)] shown(RADII[i]) * cos(t), shown(RADII[i]) * sin(t) \
        with lines linestyle 6 * i - 5 linecolor rgb (i == 1 ? VERMILION : BLACK) \
        title sprintf('%s: %.3g %s', NAMES[i], shown(RADII[i]), DATA_unit[3])
