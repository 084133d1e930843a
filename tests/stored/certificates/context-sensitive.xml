<?xml version="1.0" encoding="UTF-8"?>
<problem type="termination">
<trs>
<rules>
<rule>
<lhs><funapp><name>n</name><arg><var>x</var></arg></funapp></lhs>
<rhs><funapp><name>c</name><arg><var>x</var></arg><arg><funapp><name>n</name><arg><funapp><name>s</name><arg><var>x</var></arg></funapp></arg></funapp></arg></funapp></rhs>
</rule>
<rule>
<lhs><funapp><name>t</name><arg><funapp><name>c</name><arg><var>x</var></arg><arg><var>y</var></arg></funapp></arg></funapp></lhs>
<rhs><var>y</var></rhs>
</rule>
</rules>
<signature>
<funcsym><name>n</name><arity>1</arity><replacementmap><entry>1</entry></replacementmap></funcsym>
<funcsym><name>s</name><arity>1</arity><replacementmap><entry>1</entry></replacementmap></funcsym>
<funcsym><name>c</name><arity>2</arity><replacementmap><entry>1</entry></replacementmap></funcsym>
<funcsym><name>t</name><arity>1</arity><replacementmap><entry>1</entry></replacementmap></funcsym>
</signature>
</trs>
<strategy>FULL</strategy>
</problem>
