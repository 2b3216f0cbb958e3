# What each effect is worth. DATA has the range, then a column an effect.

least = 1e-5 / DATA_size[2]
Y_TEXT = with_unit('Shift of the point of impact', DATA_unit[2])
set title titled('What each effect and convention is worth', Y_TEXT)
set xlabel with_unit(DATA_heading[1], DATA_unit[1])
set ylabel beside(Y_TEXT)
set logscale y
set yrange [least < * : least * 100 < *]
set xrange [0 < * : *]

# An effect that the scenario lacks is zero, and has no place on a log axis.
shown = ''
do for [i = 2:DATA_columns] {
    stats [*:*] [*:*] DATA using 1:(column(i) > 1e-5 ? 1 : 0) nooutput
    if (STATS_sum_y > 0) { shown = shown . ' ' . i }
}
if (shown eq '') { set label 'No effect is worth 0.01 mm' at graph 0.5, graph 0.5 center }
evaluate OPEN_MARKS
plot for [name in shown] DATA \
        using ($1 / DATA_size[1]):(column(name + 0) > 1e-5 ? column(name + 0) / DATA_size[2] : NaN) \
        with linespoints linestyle name - 1 linewidth nested(name - 1, DATA_columns - 1) \
        pointinterval ceil(DATA_rows / 15.0) \
        title DATA_heading[name + 0], \
    DATA using ($1 / DATA_size[1]):(least) with lines linecolor 'gray' notitle
