<?xml version="1.0"?>
<benchmark tool="cluster.toolinfo" timelimit="60 s" memlimit="2 GB" cpuCores="1">
  <rundefinition name="default"/>

  <tasks name="termination">
    <include>tasks/*.yml</include>
    <propertyfile>properties/termination.prp</propertyfile>
  </tasks>
  <tasks name="ast">
    <include>tasks/*.yml</include>
    <propertyfile>properties/ast.prp</propertyfile>
  </tasks>
  <tasks name="equivalence">
    <include>tasks/*.yml</include>
    <propertyfile>properties/equivalence.prp</propertyfile>
  </tasks>
</benchmark>
