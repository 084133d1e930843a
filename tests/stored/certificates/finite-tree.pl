%query: p(o).
p(X) :- q(X), r(X).
q(a).
q(b).
r(b).
