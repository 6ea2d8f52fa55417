import { compareMavenVersions } from "../../scanners/advisories/records/maven_version.ts";

const MOJO =
  /^\[INFO\] --- (?:maven-)?([\w.-]+?)(?:-maven)?(?:-plugin)?:([^:]+):(\S+) .*@ (\S+) ---/;
const STARTED = /^\[INFO\] Running ([\w$]+(?:\.[\w$]+)*)$/;
const FINISHED = /Tests run: \d+, .* in (\S+)$/;
/** What Surefire logs in place of failing the build, when it is told to ignore failures. */
const IGNORED_FAILURE =
  /^\[ERROR\] There (?:are test failures|was a timeout|was an error in the fork)/;
const FORK_DIED = /^(?:\[ERROR\] )?(The forked VM terminated without.*)/;
/** The argument is quoted if it has a space, and a comma starts the agent's next option. */
const DATA_FILE =
  /^\[INFO\] \S+ set to (?:.* )?(?:"-javaagent:[^"]*[=,]destfile=([^,"]+)|-javaagent:\S*[=,]destfile=([^,\s]+))/;

/** What only Maven's log tells of a test run. */
export class BuildLog {
  /** A Surefire before 2.22, such as Maven 3.8's default, passes over JUnit 5 tests in silence. */
  oldSurefire?: string;
  /** Why Surefire would have failed the build. */
  ignoredFailure?: string;
  /** Test classes that started and have not finished. */
  readonly unfinished = new Set<string>();
  /** Where JaCoCo's agent writes, by each module's artifact id. */
  readonly dataFiles = new Map<string, Set<string>>();
  /** The short names of the plugins that the build called. */
  readonly plugins = new Set<string>();
  #plugin = "";
  #module = "";

  read(line: string): void {
    // Under --quiet, errors are all that is logged.
    if (IGNORED_FAILURE.test(line)) this.ignoredFailure ??= line.slice("[ERROR] ".length);
    this.ignoredFailure = line.match(FORK_DIED)?.[1] ?? this.ignoredFailure;
    const mojo = line.match(MOJO);
    if (mojo) {
      const [, plugin, version, , module] = mojo;
      [this.#plugin, this.#module] = [plugin!, module!];
      this.plugins.add(plugin!);
      const isOld = plugin === "surefire" && compareMavenVersions(version!, "2.22") < 0;
      if (isOld) this.oldSurefire = version;
    } else if (this.#plugin === "surefire") this.#readSurefire(line);
    else if (this.#plugin === "jacoco") this.#readJacoco(line);
  }

  #readSurefire(line: string): void {
    const started = line.match(STARTED)?.[1];
    if (started) this.unfinished.add(started);
    this.unfinished.delete(line.match(FINISHED)?.[1] ?? "");
  }

  #readJacoco(line: string): void {
    const [, quoted, bare] = line.match(DATA_FILE) ?? [];
    const file = quoted ?? bare;
    if (!file) return;
    const known = this.dataFiles.get(this.#module) ?? new Set();
    // On Windows the agent's argument has its backslashes doubled.
    this.dataFiles.set(this.#module, known.add(file.replaceAll("\\\\", "\\")));
  }
}
