%query: p(i).
p(X) :- q(a, X).
q(a, s(X)) :- q(a, X).
q(b, X) :- q(b, X).
