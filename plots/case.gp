# One validation case. DATA has the axis, then four columns for each quantity: published, computed,
# their difference and what is allowed. CURVE, where the rows come from one flight, is the first
# quantity all along it. Variables: TITLE, CURVE_HEIGHT, PANEL_HEIGHT.

COUNT = (DATA_columns - 1) / 4
ONE_FLIGHT = exists('CURVE')
TOTAL = real(CURVE_HEIGHT + PANEL_HEIGHT * ((COUNT + 1) / 2))
ACROSS = COUNT > 1 ? 2 : 1

shown(value, i) = (value - DATA_zero[i]) / DATA_size[i]
decade(x) = 10.0 ** floor(log10(x))
round_step(x) = decade(x) * (x / decade(x) >= 5 ? 5 : x / decade(x) >= 2 ? 2 : 1)
axis_label(i) = with_unit(DATA_heading[i], DATA_unit[i])

stats DATA using (shown($1, 1)) name 'AXIS' nooutput
SPAN = AXIS_max > AXIS_min ? AXIS_max - AXIS_min : 1 + abs(AXIS_max)
set xrange [(ONE_FLIGHT ? 0 : AXIS_min) - SPAN / 40:AXIS_max + SPAN / 40]
set xlabel axis_label(1) offset 0, 0.4
set lmargin 12
set rmargin 3
if (AXIS_max == AXIS_min) { set xtics (AXIS_min) }
set multiplot

set size 1, CURVE_HEIGHT / TOTAL
set origin 0, 1 - CURVE_HEIGHT / TOTAL
set title titled(TITLE, axis_label(2))
set ylabel beside(axis_label(2))
set offsets 0, 0, graph 0.03, graph 0.03
set key below height (TEXT_ONLY ? 2 : 1.2)
MARK = DATA_rows > 60 ? 0.35 : 0.7
THINNING = int(ceil(DATA_rows / 50.0))
if (ONE_FLIGHT) {
    plot CURVE using (shown($1, 1)):(shown($2, 2)) with lines linestyle 1 title 'ballref', \
         DATA every THINNING using (shown($1, 1)):(shown($2, 2)) with points linestyle 2 \
             pointtype 6 pointsize 0.9 \
             title (THINNING > 1 ? sprintf('source, 1 row in %d', THINNING) : 'source')
} else {
    plot DATA using (shown($1, 1)):(shown($3, 2)) with points linestyle 1 pointtype 1 \
             pointsize 1.1 title 'ballref', \
         DATA using (shown($1, 1)):(shown($2, 2)) with points linestyle 2 pointtype 6 \
             pointsize 1.1 title 'source'
}

# Rows with inputs of their own span too many decades for one unit, so they show shares.
unset key
set size 1.0 / ACROSS, PANEL_HEIGHT / TOTAL
set tics font ',11'
set tmargin 1.8
set lmargin 12
if (AXIS_max > AXIS_min) { set xtics round_step(SPAN / 2.5) }
unset offsets
set ylabel font ',12'
set xlabel font ',12'
do for [k = 0:COUNT - 1] {
    DIFFERENCE = 4 * k + 4
    set origin real(k % ACROSS) / ACROSS, 1 - (CURVE_HEIGHT + PANEL_HEIGHT * (k / ACROSS + 1)) / TOTAL
    set title DATA_heading[DIFFERENCE] . ': ballref minus source' font ',12' offset 0, -0.8
    Y_LABEL = ONE_FLIGHT ? with_unit('difference', DATA_unit[DIFFERENCE]) : 'share of tolerance'
    set ylabel Y_LABEL
    scaled(i) = column(i) / (ONE_FLIGHT ? DATA_size[i] : column(DIFFERENCE + 1))
    larger(a, b) = a != a || b > a ? b : a

    set yrange [*:*]
    EDGE_max = 0
    stats DATA using (larger(larger(abs(scaled(DIFFERENCE)), scaled(DIFFERENCE + 1)), 0)) \
        name 'EDGE' nooutput
    LIMIT = EDGE_max > 0 ? 1.15 * EDGE_max : 1
    set yrange [-LIMIT:LIMIT]
    set ytics round_step(LIMIT)

    if (TEXT_ONLY) {
        set title DATA_heading[DIFFERENCE] . ': ' . Y_LABEL
        unset ylabel
    }
    # The box is the band of a column with one cell.
    plot for [fill = 1:!TEXT_ONLY] DATA \
             using (shown($1, 1)):(-scaled(DIFFERENCE + 1)):(scaled(DIFFERENCE + 1)) \
             with filledcurves fillcolor rgb PALE, \
         for [fill = 1:!TEXT_ONLY] DATA every ::0::0 \
             using (shown($1, 1)):(0):(SPAN / 50):(scaled(DIFFERENCE + 1)) \
             with boxxyerror fillcolor rgb PALE fillstyle solid noborder, \
         for [side = -1:1:2] DATA using (shown($1, 1)):(side * scaled(DIFFERENCE + 1)) \
             with lines linecolor rgb GREY linewidth 0.8, \
         DATA using (shown($1, 1)):(scaled(DIFFERENCE)) with points linestyle 1 pointsize MARK * 0.7
}
unset multiplot
