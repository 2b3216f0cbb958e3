# DATA's third column over its first two, of which the second changes faster.
# Variables: ACROSS (how many values the second has).

shown(value, i) = (value - DATA_zero[i]) / DATA_size[i]
ALONG = DATA_rows / ACROSS
array XS[ALONG]
array YS[ACROSS]
stats DATA using (XS[int($0) / int(ACROSS) + 1] = shown($1, 1)): \
    (YS[int($0) % int(ACROSS) + 1] = shown($2, 2)) nooutput

# A cell reaches half way to its neighbours.
near(i, count) = i < 1 ? 1 : i > count ? int(count) : i
x_edge(row, side) = (i = int(row) / int(ACROSS) + 1, (XS[i] + XS[near(i + side, ALONG)]) / 2)
y_edge(row, side) = (i = int(row) % int(ACROSS) + 1, (YS[i] + YS[near(i + side, ACROSS)]) / 2)

Y_TEXT = with_unit(DATA_heading[2], DATA_unit[2])
Z_TEXT = with_unit(DATA_heading[3], DATA_unit[3])
set title chosen(DATA_heading[3] . ' by ' . DATA_heading[1] . ' and ' . DATA_heading[2])
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)
set cblabel Z_TEXT
set autoscale fix
unset key
unset grid
# From dark blue to yellow, rising in lightness, so that it reads without colour.
set palette defined (0 '#10204A', 1 BLUE, 2 SKY, 3 '#F7F0A0')
if (TEXT_ONLY) {
    # The terminal has no colours, so a digit gives each cell's tenth of the span.
    stats DATA using (shown($3, 3)) name 'CELL' nooutput
    tenth(z) = z != z ? '' : \
        sprintf('%d', CELL_max > CELL_min ? 9.999 * (z - CELL_min) / (CELL_max - CELL_min) : 0)
    set title titled(sprintf('%s from %.5g (0) to %.5g (9)', Z_TEXT, CELL_min, CELL_max), \
        'upward, ' . Y_TEXT)
    set offsets graph 0.03, graph 0.03, graph 0.03, graph 0.03
    plot DATA using (shown($1, 1)):(shown($2, 2)):(tenth(shown($3, 3))) with labels
} else {
    plot DATA using (shown($1, 1)):(shown($2, 2)):(x_edge($0, -1)):(x_edge($0, 1)): \
        (y_edge($0, -1)):(y_edge($0, 1)):(shown($3, 3)) \
        with boxxyerror fillcolor palette fillstyle solid border
}
