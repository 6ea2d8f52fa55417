const counters = (kinds: Record<string, [missed: number, covered: number]>) =>
  Object.entries(kinds)
    .map(([type, [missed, covered]]) =>
      `<counter type="${type}" missed="${missed}" covered="${covered}"/>`
    ).join("");

const method = (name: string, desc: string, line: number, kinds: Parameters<typeof counters>[0]) =>
  `<method name="${name}" desc="${desc}" line="${line}">${counters(kinds)}</method>`;

/** A small report: `pay` has a lambda on lines 11-12, and `Util` a method that never ran. */
export const REPORT = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="shop"><package name="shop">
<class name="shop/Util" sourcefilename="Util.java">
${method("&lt;init&gt;", "()V", 1, { INSTRUCTION: [3, 0], LINE: [1, 0] })}
${method("access$000", "()V", 1, { INSTRUCTION: [9, 0], LINE: [1, 0] })}
${method("big", "(I[Ljava/lang/String;)V", 5, { INSTRUCTION: [50, 0], LINE: [1, 0] })}
</class>
<class name="shop/CartService" sourcefilename="CartService.java">
${method("pay", "()V", 10, { INSTRUCTION: [2, 8], BRANCH: [1, 1], LINE: [1, 2] })}
${method("clear", "()V", 20, { INSTRUCTION: [4, 0], LINE: [1, 0] })}
${method("lambda$pay$0", "()V", 11, { INSTRUCTION: [6, 0], LINE: [2, 0] })}
</class>
<sourcefile name="CartService.java">
<line nr="10" mi="0" ci="4"/><line nr="11" mi="3" ci="0"/><line nr="12" mi="3" ci="0"/>
<line nr="14" mi="0" ci="4" mb="1" cb="1"/><line nr="15" mi="2" ci="0"/><line nr="20" mi="4" ci="0"/>
</sourcefile>
${counters({ LINE: [6, 2] })}</package>
${counters({ INSTRUCTION: [74, 8], LINE: [6, 2] })}</report>`;
