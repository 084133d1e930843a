% Library predicates, for programs that call them without defining them.
%
% Each has at least the answers of SWI-Prolog's, in their order, and runs for ever where that does. Where it may do more,
% it first calls must_be/2 or throw/1. A disproof goes past neither, and a proof takes the first for a goal that may
% succeed and the second for one that fails. A name with $ is out of a program's reach, so its clauses cannot change it.

'$list'(L) :- ( is_list(L) -> true ; must_be(list, L) ).
'$integer'(N) :- ( integer(N) -> true ; must_be(integer, N) ).

% Control

repeat.
repeat :- repeat.

ignore(Goal) :- ( call(Goal) -> true ; true ).

forall(Condition, Action) :- \+ ( call(Condition), \+ call(Action) ).

phrase(Rule, List) :- '$phrase'(Rule, List, []).
phrase(Rule, List, Rest) :- '$phrase'(Rule, List, Rest).
'$phrase'(Rule, List, Rest) :- '$input'(List), '$input'(Rest), call(Rule, List, Rest).
'$input'(L) :- ( \+ L = [], \+ L = [_|_] -> must_be(list, L) ; true ).

% Integers

between(Low, High, N) :-
    '$integer'(Low), '$integer'(High),
    ( var(N) -> '$between'(Low, High, N) ; '$integer'(N), Low =< N, N =< High ).
'$between'(Low, High, Low) :- Low =< High.
'$between'(Low, High, N) :- Low < High, Next is Low + 1, '$between'(Next, High, N).

succ(M, N) :- integer(M), M >= 0, !, ( var(N) -> true ; must_be(nonneg, N) ), N is M + 1.
succ(M, N) :- var(M), integer(N), N > 0, !, M is N - 1.
succ(_, _) :- throw(error).

numlist(Low, High, List) :- '$integer'(Low), '$integer'(High), Low =< High, '$numlist'(Low, High, List).
'$numlist'(Low, High, [Low]) :- Low =:= High.
'$numlist'(Low, High, [Low|Rest]) :- Low < High, Next is Low + 1, '$numlist'(Next, High, Rest).

% Lists

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

append(Lists, All) :- '$list'(Lists), '$concatenate'(Lists, All).
'$concatenate'([], []).
'$concatenate'([List|Lists], All) :- '$append'(List, Rest, All), '$concatenate'(Lists, Rest).
'$append'([], Ys, Ys).
'$append'([X|Xs], Ys, [X|Zs]) :- '$append'(Xs, Ys, Zs).

member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).

memberchk(X, List) :- '$memberchk'(X, List).
'$memberchk'(X, List) :- '$list'(List), '$select'(X, List, _), !.

select(X, List, Rest) :- '$select'(X, List, Rest).
selectchk(X, List, Rest) :- '$list'(List), '$select'(X, List, Others), !, Rest = Others.
'$select'(X, [X|Xs], Xs).
'$select'(X, [Y|Xs], [Y|Ys]) :- '$select'(X, Xs, Ys).

last([X], X).
last([_,Y|Ys], X) :- last([Y|Ys], X).

length(List, N) :- var(N), !, ( List == N -> throw(error) ; true ), '$count'(List, 0, N).
length(List, N) :- integer(N), N >= 0, !, '$fill'(List, N).
length(_, _) :- throw(error).
'$count'([], N, N).
'$count'([_|Xs], Before, N) :- Next is Before + 1, '$count'(Xs, Next, N).
'$count'(Other, _, _) :- \+ Other = [], \+ Other = [_|_], throw(error).
'$fill'([], 0) :- !.
'$fill'([_|Xs], N) :- N > 0, !, Fewer is N - 1, '$fill'(Xs, Fewer).
'$fill'(List, _) :- \+ is_list(List), throw(error).

reverse(List, Reversed) :- '$list'(List), '$reverse'(List, [], Reversed).
'$reverse'([], Reversed, Reversed).
'$reverse'([X|Xs], Seen, Reversed) :- '$reverse'(Xs, [X|Seen], Reversed).

% Of a partial list the answers would come in another order, so no proof goes past one.
permutation(List, _) :- \+ ground(List), \+ is_list(List), must_be(list, List), repeat, fail.
permutation(List, Other) :- '$list'(List), '$input'(Other), ( var(Other) -> true ; '$list'(Other) ), '$permute'(List, Other).
'$permute'([], []).
'$permute'([X|Xs], [Y|Ys]) :- '$select'(Y, [X|Xs], Rest), '$permute'(Rest, Ys).

nth0(Index, List, X) :- '$nth'(Index, 0, List, X).
nth1(Index, List, X) :- '$nth'(Index, 1, List, X).
'$nth'(Index, First, List, X) :- var(Index), !, '$search'(List, X, First, Index).
'$nth'(Index, First, List, X) :- integer(Index), Index >= First, !, Skipped is Index - First, '$skip'(Skipped, List, X).
'$nth'(_, _, _, _) :- throw(error).
'$search'([X|_], X, Index, Index).
'$search'([_|Xs], X, Place, Index) :- Next is Place + 1, '$search'(Xs, X, Next, Index).
'$skip'(0, [X|_], X).
'$skip'(N, [_|Xs], X) :- N > 0, Fewer is N - 1, '$skip'(Fewer, Xs, X).

sum_list(List, Sum) :- '$list'(List), '$sum'(List, 0, Sum).
sumlist(List, Sum) :- '$list'(List), '$sum'(List, 0, Sum).
'$sum'([], Sum, Sum).
'$sum'([X|Xs], Before, Sum) :- Next is Before + X, '$sum'(Xs, Next, Sum).

max_list(List, Max) :- '$list'(List), List = [X|Xs], '$max'(Xs, X, Max).
'$max'([], Max, Max).
'$max'([X|Xs], Before, Max) :- Next is max(Before, X), '$max'(Xs, Next, Max).

min_list(List, Min) :- '$list'(List), List = [X|Xs], '$min'(Xs, X, Min).
'$min'([], Min, Min).
'$min'([X|Xs], Before, Min) :- Next is min(Before, X), '$min'(Xs, Next, Min).

delete(List, X, Rest) :- '$list'(List), '$delete'(List, X, Rest).
'$delete'([], _, []).
'$delete'([Y|Ys], X, Kept) :- ( Y \= X -> Kept = [Y|Rest] ; Kept = Rest ), '$delete'(Ys, X, Rest).

subtract(Set, Other, Rest) :- '$list'(Set), '$sift'(Set, Other, _, Rest, []).
intersection(Set, Other, Shared) :- '$list'(Set), '$sift'(Set, Other, Shared, _, []).
union(Set, Other, All) :- '$list'(Set), '$sift'(Set, Other, _, All, Other).
'$sift'([], _, [], End, End).
'$sift'([X|Xs], Other, Shared, Own, End) :-
    ( '$memberchk'(X, Other) -> Shared = [X|Ys], Own = Zs ; Shared = Ys, Own = [X|Zs] ),
    '$sift'(Xs, Other, Ys, Zs, End).

% Goals on the elements of lists

maplist(_, []).
maplist(Goal, [X|Xs]) :- call(Goal, X), maplist(Goal, Xs).
maplist(_, [], []).
maplist(Goal, [X|Xs], [Y|Ys]) :- call(Goal, X, Y), maplist(Goal, Xs, Ys).
maplist(_, [], [], []).
maplist(Goal, [X|Xs], [Y|Ys], [Z|Zs]) :- call(Goal, X, Y, Z), maplist(Goal, Xs, Ys, Zs).

foldl(_, [], Result, Result).
foldl(Goal, [X|Xs], Before, Result) :- call(Goal, X, Before, Next), foldl(Goal, Xs, Next, Result).

include(_, [], []).
include(Goal, [X|Xs], Kept) :- ( call(Goal, X) -> Kept = [X|Rest] ; Kept = Rest ), include(Goal, Xs, Rest).

exclude(_, [], []).
exclude(Goal, [X|Xs], Kept) :- ( call(Goal, X) -> Kept = Rest ; Kept = [X|Rest] ), exclude(Goal, Xs, Rest).
