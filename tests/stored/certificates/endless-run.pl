%query: climb(i,i).
climb(N, Path) :- N > 0, !, M is N + 1, climb(M, step(Path)).
