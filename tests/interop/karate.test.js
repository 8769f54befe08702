// A real Karate suite under Maven, from `init` through the gate.
import assert from "node:assert/strict";
import { test } from "node:test";

import { binary, project } from "./project.js";

const POM = `<project><modelVersion>4.0.0</modelVersion>
  <groupId>library</groupId><artifactId>fines</artifactId><version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies>
    <dependency><groupId>io.karatelabs</groupId><artifactId>karate-junit5</artifactId><version>1.5.1</version></dependency>
  </dependencies>
  <build>
    <testResources><testResource><directory>src/test/java</directory></testResource></testResources>
    <plugins>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
    </plugins>
  </build>
</project>`;

const RUNNER = `package library;
class FinesTest {
  @org.junit.jupiter.api.Test
  void all() {
    var runner = com.intuit.karate.Runner.path("classpath:library").outputCucumberJson(true).outputHtmlReport(false);
    org.junit.jupiter.api.Assertions.assertEquals(0, runner.parallel(1).getFailCount());
  }
}`;

const FINES = `Feature: Fines
  @setup
  Scenario: Some delays
    * def delays = [{ days: 2 }, { days: 30 }]

  Scenario Outline: A book is <days> days late
    * print 'asked at', java.lang.System.nanoTime()
    When def answer = call read('rule.feature') { days: <days> }
    Then karate.embed(JSON.stringify({ fine: answer.fine }), 'application/json')

    Examples:
      | karate.setup().delays |
`;

const RULE = `@ignore
Feature: The rule
  Scenario: One coin a day, up to a limit
    * def fine = Math.min(days, 10)
`;

test("a Karate suite is gated, without its logs and its helpers", (context) => {
  const { run, read, write } = project(context, {
    "pom.xml": POM,
    "src/test/java/library/FinesTest.java": RUNNER,
    "src/test/java/library/fines.feature": FINES,
    "src/test/java/library/rule.feature": RULE,
  });
  run(0, binary, "init");
  assert.match(read("rulebook.toml"), /whole = true/);
  const approved = run(0, binary, "approve");
  assert.match(approved, /2 scenarios: 2 passed/);
  assert.doesNotMatch(approved, /^warning/m);
  assert.match(read("docs/rules/library/fines.md"), /## A book is 30 days late[^]*"fine": 10/);
  assert.match(read("target/rulebook/html/library/fines.html"), /\[print\] asked at/);
  run(0, binary, "check");

  write("src/test/java/library/rule.feature", RULE.replace("10", "12"));
  assert.match(run(1, binary, "check"), /`fine` is 12; was 10/);
  assert.match(read("target/rulebook/summary.md"), /A book is 30 days late/);
});
