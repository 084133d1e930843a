%query: p(i,i).
p(s(X), Y) :- p(X, s(Y)).
p(0, Y) :- p(s(Y), 0).
