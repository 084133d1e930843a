%query: p(g,f).
:- use_module(library(clpfd)).
p(N, L) :- ( N =< 0 -> L = [] ; M is N // 2, findall(X, between(1, M, X), L), \+ phrase(s, L), !, p(M, _) ).
s, [a] --> [X], { X #> 0 }, ( s | [] ), call(t), !.
