<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE problem><!-- a comment -->
<problem><trs><rules><rule>
<lhs><funapp><name>&lt;&#x3d;</name><arg><var>x</var></arg><arg><var><![CDATA[y]]></var></arg></funapp></lhs>
<rhs><var>x</var></rhs><conditions><condition><lhs><var>x</var></lhs><rhs><var>y</var></rhs></condition></conditions>
</rule></rules><signature><funcsym><name>&lt;=</name><arity>2</arity><theory>C</theory>
<replacementmap><entry>1</entry></replacementmap></funcsym></signature><conditiontype>JOIN</conditiontype></trs>
<strategy>INNERMOST</strategy><startterm><constructor-based/></startterm><status><yes/></status></problem>
