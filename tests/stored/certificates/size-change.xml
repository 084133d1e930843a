<?xml version="1.0" encoding="UTF-8"?>
<problem type="termination">
<trs>
<rules>
<rule>
<lhs><funapp><name>f</name><arg><funapp><name>s</name><arg><var>x</var></arg></funapp></arg><arg><var>y</var></arg></funapp></lhs>
<rhs><funapp><name>f</name><arg><var>y</var></arg><arg><var>x</var></arg></funapp></rhs>
</rule>
</rules>
<signature>
<funcsym><name>s</name><arity>1</arity></funcsym>
<funcsym><name>f</name><arity>2</arity></funcsym>
</signature>
</trs>
<strategy>FULL</strategy>
</problem>
