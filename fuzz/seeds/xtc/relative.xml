<problem type="termination"><trs><rules>
<rule><lhs><funapp><name>f</name><arg><var>x</var></arg></funapp></lhs><rhs><var>x</var></rhs></rule>
<relrules><rule><lhs><funapp><name>a</name></funapp></lhs><rhs><funapp><name>a</name></funapp></rhs></rule></relrules>
</rules></trs><strategy>FULL</strategy></problem>
