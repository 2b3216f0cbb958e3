# A fitted drag curve. DATA has Mach, Cd and the two ends of its 95 % band.

set title titled('Fitted drag curve', 'Cd')
set xlabel 'Mach'
set ylabel beside('Cd')
set autoscale xfix
set offsets 0, 0, graph 0.05, graph 0.05
plot for [fill = 1:!TEXT_ONLY] DATA using 1:3:4 with filledcurves fillcolor rgb PALE \
         title '95 % band', \
     for [edge = 3:4] DATA using 1:edge with lines linecolor rgb GREY linewidth 0.8 notitle, \
     DATA using 1:2 with lines linestyle 1 title 'Cd'
