<?xml version="1.0" encoding="UTF-8"?>
<problem type="termination">
<trs>
<rules>
<rule>
<lhs><funapp><name>a</name></funapp></lhs>
<rhs><funapp><name>f</name><arg><funapp><name>a</name></funapp></arg></funapp></rhs>
</rule>
<rule>
<lhs><funapp><name>f</name><arg><var>x</var></arg></funapp></lhs>
<rhs><funapp><name>o</name></funapp></rhs>
</rule>
</rules>
<signature>
<funcsym><name>a</name><arity>0</arity></funcsym>
<funcsym><name>f</name><arity>1</arity></funcsym>
<funcsym><name>o</name><arity>0</arity></funcsym>
</signature>
</trs>
<strategy>OUTERMOST</strategy>
</problem>
