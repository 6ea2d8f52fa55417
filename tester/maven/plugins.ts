import { descendantsOf, elementsAt, parseXml, textAt, type XmlElement } from "../xml/xml.ts";

/** The versions used for a project that does not choose its own. */
const JACOCO_VERSION = "0.8.14";
const PIT_VERSION = "1.22.1";
const PIT_FOR_JUPITER = `<dependency>
  <groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId><version>1.2.3</version>
</dependency>`;

/** Plugins that judge or change how files are laid out, and the property that skips each. */
export const STYLE_PLUGINS: Record<string, string> = {
  "apache-rat": "rat.skip",
  checkstyle: "checkstyle.skip",
  editorconfig: "editorconfig.skip",
  fmt: "fmt.skip",
  formatter: "formatter.skip",
  impsort: "impsort.skip",
  license: "license.skip",
  pmd: "pmd.skip",
  prettier: "prettier.skip",
  sortpom: "sort.skip",
  spotless: "spotless.check.skip",
  "spring-javaformat": "spring-javaformat.skip",
};

export const DEPENDENCY_TREE = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:tree";
export const PIT_GOAL = "org.pitest:pitest-maven:mutationCoverage";

function pluginsNamed(pom: XmlElement, artifact: string): XmlElement[] {
  return descendantsOf(pom)
    .filter((one) => one.name === "plugin" && textAt(one, "artifactId") === artifact);
}

/** Two versions of JaCoCo's agent crash a JVM, so Maven picks where a POM or a parent may have. */
export function jacocoPlugin(poms: readonly XmlElement[]): string {
  const mayChoose = elementsAt(poms[0], "parent").length > 0 ||
    poms.some((pom) => pluginsNamed(pom, "jacoco-maven-plugin").length > 0);
  return `org.jacoco:jacoco-maven-plugin${mayChoose ? "" : `:${JACOCO_VERSION}`}`;
}

const PLACEHOLDER = /[$@]\{([^}]*)\}/g;
const AGENT_PLACEHOLDER = /[$@]\{[^}]*(?:argline|jacoco)[^}]*\}/i;

function argLinesOf(pom: XmlElement): XmlElement[] {
  return pluginsNamed(pom, "maven-surefire-plugin").flatMap(descendantsOf)
    .filter(({ name }) => name === "argLine");
}

/**
 * Has each Surefire `<argLine>` of a project take JaCoCo's agent from `argLine`, once. A property
 * of the project's own may be filled only in a profile, or be read before JaCoCo has set it.
 */
export function makeRoomForJacoco(poms: readonly XmlElement[]): void {
  const all = poms.flatMap(descendantsOf);
  const defaults = new Map(
    all.filter(({ name }) => name === "properties").flatMap(({ children }) => children)
      .map(({ name, text }) => [name, text]),
  );
  const named = poms.flatMap((pom) => pluginsNamed(pom, "jacoco-maven-plugin"))
    .flatMap(descendantsOf).filter(({ name }) => name === "propertyName");
  const forAgent = new Set(["argLine", ...named.map(({ text }) => text)]);
  for (const argLine of poms.flatMap(argLinesOf)) {
    const uses = [...argLine.text.matchAll(PLACEHOLDER)];
    // A parent outside the project may fill it, and a second agent would crash the JVM.
    const mayHoldAgent = ([use, name]: string[]): boolean =>
      !forAgent.has(name!) && AGENT_PLACEHOLDER.test(defaults.get(name!) ?? use!);
    if (uses.some(mayHoldAgent)) continue;
    // Before 2.17, Surefire does not know `@{...}`.
    const isEarly = !defaults.has("argLine") &&
      uses.some(([use, name]) => use[0] === "$" && forAgent.has(name!));
    const rest = argLine.text.replace(
      PLACEHOLDER,
      (use, name) => name === "argLine" || (forAgent.has(name) && !defaults.has(name)) ? "" : use,
    );
    argLine.text = `${isEarly ? "$" : "@"}{argLine} ${rest.trim()}`.trim();
    for (const one of named) if (uses.some(([, name]) => name === one.text)) one.text = "argLine";
  }
}

/** PIT copies Surefire's `<argLine>`, and a JVM takes an unfilled `@{argLine}` for a file name. */
export function dropJacocoPlaceholder(pom: XmlElement): void {
  for (const argLine of argLinesOf(pom)) argLine.text = argLine.text.replace(AGENT_PLACEHOLDER, "");
}

/**
 * Has Surefire report tests by their Java names.
 *
 * @param isTop The top POM also overrides what a parent outside the project asks for.
 */
export function reportJavaNames(pom: XmlElement, isTop: boolean): void {
  const isPhrased = descendantsOf(pom).some(({ name }) => name.startsWith("usePhrased"));
  if (!isPhrased && !(isTop && elementsAt(pom, "parent").length > 0)) return;
  configure(pom, "maven-surefire-plugin", { statelessTestsetReporter: "" }, isTop);
}

/**
 * PIT's support for JUnit 5 can be asked for only in a POM, and it breaks a module on JUnit 4.
 *
 * @param top What the module is taken to inherit from.
 */
export function addPit(pom: XmlElement, top: XmlElement, usesJupiter: boolean): void {
  const declared = [pom, top].flatMap((one) => pluginsNamed(one, "pitest-maven"));
  const hasJupiter = declared.flatMap(descendantsOf)
    .some(({ text }) => text === "pitest-junit5-plugin");
  if (declared.length > 0 && (hasJupiter || !usesJupiter)) return;
  const version = declared.length > 0 ? "" : `<version>${PIT_VERSION}</version>`;
  const plugin = pluginsNamed(pom, "pitest-maven")[0] ??
    addPlugin(pom, `<groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId>${version}`);
  if (!usesJupiter) return;
  childOf(plugin, "dependencies").children.push(
    parseXml(PIT_FOR_JUPITER, "PIT", ["dependency"], ""),
  );
}

function addPlugin(pom: XmlElement, inside: string): XmlElement {
  const plugin = parseXml(`<plugin>${inside}</plugin>`, "A plugin", ["plugin"], "");
  childOf(childOf(pom, "build"), "plugins").children.push(plugin);
  return plugin;
}

/** Has PIT write its XML report in the usual place, and leave the judging to us. */
export function reportMutantsAsXml(pom: XmlElement): void {
  configure(pom, "pitest-maven", {
    outputFormats: "XML",
    reportsDirectory: "${project.build.directory}/pit-reports",
    failWhenNoMutations: "false",
    mutationThreshold: "0",
    coverageThreshold: "0",
    testStrengthThreshold: "0",
  });
}

/** Sets a plugin's options wherever the POM names it, since a POM beats the command line. */
function configure(
  pom: XmlElement,
  artifact: string,
  options: Record<string, string>,
  addsPlugin = false,
): void {
  if (addsPlugin && pluginsNamed(pom, artifact).length === 0) {
    addPlugin(pom, `<artifactId>${artifact}</artifactId>`);
  }
  for (const plugin of pluginsNamed(pom, artifact)) {
    childOf(plugin, "configuration");
    for (const settings of descendantsOf(plugin).filter(({ name }) => name === "configuration")) {
      settings.children = [
        ...settings.children.filter(({ name }) => !Object.hasOwn(options, name)),
        ...Object.entries(options).map(([name, text]) => (
          { name, attributes: { "combine.self": "override" }, children: [], text }
        )),
      ];
    }
  }
}

function childOf(parent: XmlElement, name: string): XmlElement {
  if (elementsAt(parent, name).length === 0) {
    parent.children.push({ name, attributes: {}, children: [], text: "" });
  }
  return elementsAt(parent, name)[0]!;
}
