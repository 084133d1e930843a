%query: p(i,o).
:- module(m, [op(200, xfy, ^^)]). :- op(700, xfx, [===, =/=]). :- dynamic q/1. /* block */
p([], "s\n"). p([H, _|T], {H}) :- H === 0'a, \+ q(- 1), ( T = [] -> ! ; p(T, _) ).
X === Y :- Z is X * 0x1F + 1.5e3 - -(2), Z >= Y, call(q('it''s \x41\')), findall(A, q(A^^`b`), _).
q(f(:-, (a, b))).
