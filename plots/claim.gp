# Two tables side by side, each above its differences in units of the last printed digit. G1 and G7
# are as DATA in case.gp, with one digit as what is allowed; G1_CURVE and G7_CURVE are their paths.

set multiplot
set lmargin 9
set rmargin 2
set tics font ',11'
set key samplen 1.5 width 0 height 0 font ',11'
UPPER = 0.56
MOST_QUANTITIES = 4 # the rest of a table is its first row alone
style_of(name) = name eq 'path' ? 1 : name eq 'speed' ? 2 : name eq 'time' ? 3 : 4

do for [side = 0:1] {
    NAME = side ? 'G7' : 'G1'
    eval sprintf('DATA = %s; CURVE = %s_CURVE; COLUMNS = %s_columns', NAME, NAME, NAME)
    eval sprintf('size_of(i) = %s_size[i]; unit_of(i) = %s_unit[i]', NAME, NAME)
    eval sprintf('heading_of(i) = %s_heading[i]', NAME)
    LAST = (COLUMNS - 1) / 4 < MOST_QUANTITIES ? (COLUMNS - 1) / 4 : MOST_QUANTITIES
    set autoscale
    stats DATA using ($1 / size_of(1)) name 'RANGE' nooutput
    set xrange [-RANGE_max / 40:RANGE_max * 1.025]
    set xtics RANGE_max > 1500 ? 500 : 250

    set origin side / 2.0, 1 - UPPER
    set size 0.5, UPPER
    set title NAME
    unset xlabel
    set ylabel with_unit('Path', IMPERIAL ? 'ft' : 'm')
    set ytics autofreq
    set offsets 0, 0, graph 0.04, graph 0.04
    set key inside left bottom vertical maxrows auto
    LENGTH = IMPERIAL ? 0.3048 : 1
    plot CURVE using ($1 / size_of(1)):($2 / LENGTH) with lines linestyle 1 title 'ballref', \
         DATA using ($1 / size_of(1)):($2 / LENGTH) with points linestyle 2 pointtype 6 \
             pointsize 0.9 title 'JBM'

    set origin side / 2.0, 0
    set size 0.5, 1 - UPPER
    unset title
    unset offsets
    set xlabel with_unit('Range', unit_of(1))
    set ylabel 'Difference (last digits)'
    set yrange [-1.2:1.2]
    set ytics 0.5
    set key above horizontal maxrows 1 width -1
    set object 1 rectangle from graph 0, first -1 to graph 1, first 1 behind \
        fillcolor rgb PALE fillstyle solid 0.7 noborder
    plot for [k = 1:LAST] DATA using ($1 / size_of(1)):(column(4 * k) / column(4 * k + 1)) \
        with points linestyle style_of(heading_of(4 * k)) title heading_of(4 * k)
    unset object 1
}
unset multiplot
