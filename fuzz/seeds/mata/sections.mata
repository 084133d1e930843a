# An optional sign, and then digits.
@NFA-explicit
%Alphabet-enum sign "a digit" e
%States-enum start body end
%Epsilon e
%Initial start
%Final !start & !body
start sign body
start e body
body "a digit" \
  end
end e body

@NFA-bits
%Initial q0 | q1
%Final q1
q0 (a1 & !a2) | a3 q1
q1 \true q1
