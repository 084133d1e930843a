%query: p(i,o).
p(0, _).
p(s(X), Y) :- p(X, _), p(X, Y).
