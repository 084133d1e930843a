a([], L, L).
a([H|T], L, [H|R]) :- a(T, L, R).
====
a(o,i,o)