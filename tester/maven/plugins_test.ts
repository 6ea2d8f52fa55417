import assert from "node:assert/strict";
import { descendantsOf, parseXml } from "../xml/xml.ts";
import { makeRoomForJacoco } from "./plugins.ts";

Deno.test("Surefire gets JaCoCo's agent once, however its argLine is written", () => {
  // Its argLine, the POM's properties and JaCoCo's propertyName; then the first and last as changed.
  const cases = [
    ["-Xmx1g", "", "", "@{argLine} -Xmx1g"],
    ["${argLine} -Xmx1g", "", "", "${argLine} -Xmx1g"],
    ["${argLine} -Xmx1g", "<argLine/>", "", "@{argLine} -Xmx1g"],
    ["-ea ${agent}", "", "agent", "${argLine} -ea", "argLine"],
    ["${testArgLine}", "<testArgLine/>", "testArgLine", "${argLine} ${testArgLine}", "argLine"],
    ["${moreArgLine}", "<moreArgLine>-ea</moreArgLine>", "", "@{argLine} ${moreArgLine}"],
    ["${moreArgLine}", "<moreArgLine>@{argLine}</moreArgLine>", "", "${moreArgLine}"],
    ["${parentsArgLine}", "", "other", "${parentsArgLine}", "other"],
  ];
  for (const [argLine, properties, property, ...expected] of cases) {
    const plugin = (name, tag, text) =>
      text && `<plugin><artifactId>${name}</artifactId><${tag}>${text}</${tag}></plugin>`;
    const plugins = plugin("maven-surefire-plugin", "argLine", argLine) +
      plugin("jacoco-maven-plugin", "propertyName", property);
    const pom = parseXml(
      `<project><properties>${properties}</properties>${plugins}</project>`,
      "pom.xml",
      ["project"],
      "",
    );
    makeRoomForJacoco([pom]);
    const texts = descendantsOf(pom).filter(({ name }) => name === "plugin").map(({ children }) =>
      children[1].text
    );
    assert.deepEqual(texts, expected, `${argLine} ${properties}`);
  }
});
