<?xml version="1.0" encoding="UTF-8"?>
<ns:package xmlns:ns="http://www.seals-project.eu/resources/res/tools/bundle/v1"
            xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
            id="relata" version="@VERSION@">
  <ns:description>An ontology matcher that says how classes relate.</ns:description>
  <ns:endorsement>
    <ns:copyright>The relata authors</ns:copyright>
    <ns:license>MIT</ns:license>
  </ns:endorsement>
  <ns:wrapper>
    <ns:management>
      <ns:deploy>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>deploy.bat</ns:script>
          <ns:error-log>deploy-error.log</ns:error-log>
        </ns:executable>
      </ns:deploy>
      <ns:start>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>start.bat</ns:script>
          <ns:error-log>start-error.log</ns:error-log>
        </ns:executable>
      </ns:start>
      <ns:stop>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>stop.bat</ns:script>
          <ns:error-log>stop-error.log</ns:error-log>
        </ns:executable>
      </ns:stop>
      <ns:undeploy>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>undeploy.bat</ns:script>
          <ns:error-log>undeploy-error.log</ns:error-log>
        </ns:executable>
      </ns:undeploy>
    </ns:management>
    <ns:bridge>
      <ns:class>relata.RelataBridge</ns:class>
      <ns:jar>relata-bridge.jar</ns:jar>
    </ns:bridge>
  </ns:wrapper>
</ns:package>
