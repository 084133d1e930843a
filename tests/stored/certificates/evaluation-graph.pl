%query: steps(i,o).
steps(N, 0) :- N =< 1, !.
steps(N, Count) :- Half is N // 2, steps(Half, Fewer), Count is Fewer + 1.
