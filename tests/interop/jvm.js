// The files of projects that use Cucumber-JVM.

export const CUCUMBER_7 = { cucumber: "7.34.8", platform: "1.14.2" };
export const CUCUMBER_8 = { cucumber: "8.1.0", platform: "6.0.1" };

const COORDINATES = "<groupId>library</groupId><artifactId>all</artifactId><version>1</version>";

function dependencies({ cucumber, platform }) {
  return [
    ["io.cucumber", "cucumber-java", cucumber],
    ["io.cucumber", "cucumber-junit-platform-engine", cucumber],
    ["org.junit.platform", "junit-platform-suite", platform],
  ];
}

function mavenDependency([group, name, version]) {
  return `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;
}

function mavenPlugin(name, version) {
  return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
}

export function pom(versions, more = "") {
  return `<project><modelVersion>4.0.0</modelVersion>${COORDINATES}${more}
    <properties>
      <maven.compiler.release>17</maven.compiler.release>
      <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    </properties>
    <dependencies>${dependencies(versions).map(mavenDependency).join("\n")}</dependencies>
    <build><plugins>${mavenPlugin("compiler", "3.13.0")}${mavenPlugin("surefire", "3.5.2")}</plugins></build>
  </project>`;
}

export function gradleBuild(versions) {
  const lines = dependencies(versions).map((parts) => `testImplementation "${parts.join(":")}"`);
  return `plugins { id "java" }
    repositories { mavenCentral() }
    dependencies {
      ${lines.join("\n")}
      testRuntimeOnly "org.junit.platform:junit-platform-launcher:${versions.platform}"
    }
    compileTestJava.options.encoding = "UTF-8"
    test { useJUnitPlatform() }`;
}

/** The tests as Cucumber's archetype lays them out. Its plugin overrides any that the command line names. */
export function archetype(feature, steps, plugin = "pretty") {
  return {
    "src/test/resources/library/rules.feature": feature,
    "src/test/java/library/RunCucumberTest.java": `package library;
      import org.junit.platform.suite.api.*;
      @Suite
      @IncludeEngines("cucumber")
      @SelectPackages("library")
      @ConfigurationParameter(key = "cucumber.plugin", value = "${plugin}")
      @ConfigurationParameter(key = "cucumber.glue", value = "library")
      public class RunCucumberTest {}`,
    "src/test/java/library/Steps.java": `package library;
      import java.nio.file.*;
      public class Steps {
        ${steps}
      }`,
  };
}

export function inFolder(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

export function mavenModule(name, files) {
  const own = `<project><modelVersion>4.0.0</modelVersion><parent>${COORDINATES}</parent><artifactId>${name}</artifactId></project>`;
  return inFolder(name, { "pom.xml": own, ...files });
}
