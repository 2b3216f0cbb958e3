# A panel for each drag family. DATA has Mach, then for each family its table's Cd and its bands'.
# FAMILIES has their names.

set multiplot layout 2, 3 margins 0.11, 0.98, 0.21, 0.93 spacing 0.06, 0.14
set yrange [0:0.7]
set xtics 1
set ytics 0.2
set autoscale xfix
do for [i = 1:words(FAMILIES)] {
    set title word(FAMILIES, i) offset 0, -0.7
    set xlabel i > 3 ? 'Mach' : ''
    set ylabel i % 3 == 1 ? 'Cd' : ''
    if (i == 1) { set key at screen 0.5, screen 0.02 center bottom vertical maxrows 1 } \
    else { unset key }
    plot DATA using 1:(column(2 * i)) with lines linestyle 1 title 'Standard table', \
        DATA using 1:(column(2 * i + 1)) with lines linestyle 2 title "The tutorial's bands"
}
unset multiplot
