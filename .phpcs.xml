<?xml version="1.0"?>
<ruleset name="Latchkey">
  <file>Sources/Clients/PHP</file>
  <file>docs/examples</file>
  <file>scripts/lib/check-php-types.php</file>
  <arg name="extensions" value="php"/>
  <rule ref="PSR12">
    <!-- The client is one file, so that a site needs no autoloader. -->
    <exclude name="PSR1.Classes.ClassDeclaration.MultipleClasses"/>
  </rule>
  <rule ref="Generic.PHP.Syntax"/>
  <rule ref="Generic.PHP.RequireStrictTypes"/>
  <rule ref="Generic.PHP.NoSilencedErrors"/>
  <rule ref="Generic.PHP.DeprecatedFunctions"/>
  <rule ref="Squiz.PHP.Eval"/>
</ruleset>
