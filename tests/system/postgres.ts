import assert from "node:assert/strict";
import { join } from "node:path";
// @ts-types="@types/pg"
import pg from "pg";

const VERSIONS = "/usr/lib/postgresql";

/** Debian's PostgreSQL on a loopback port of its own, for an `await using` block. */
export async function startPostgres() {
  const [version] = Deno.readDirSync(VERSIONS);
  const folder = Deno.makeTempDirSync({ dir: "/tmp" });
  // PostgreSQL refuses to run as root.
  const user = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (user) Deno.chownSync(folder, user.uid, user.gid);
  const run = async (program: string, ...args: string[]) => {
    const path = join(VERSIONS, version!.name, "bin", program);
    const output = await new Deno.Command(path, {
      args: ["-D", folder, ...args],
      cwd: folder,
      ...user,
    }).output();
    assert(output.success, new TextDecoder().decode(output.stderr));
  };
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  await run(
    "initdb",
    "--no-sync",
    "--auth=trust",
    "--username=trust",
    "--encoding=UTF8",
    "--no-locale",
  );
  probe.close();
  const options = `-h 127.0.0.1 -p ${port} -k ${folder} -F`;
  await run("pg_ctl", "start", "--wait", "--log", join(folder, "log"), "--options", options);

  const url = `postgres://trust@127.0.0.1:${port}/postgres`;
  const pool = new pg.Pool({ connectionString: url });
  return {
    url,
    query: async (sql: string) => (await pool.query(sql)).rows,
    async [Symbol.asyncDispose]() {
      await pool.end();
      await run("pg_ctl", "stop", "--mode=immediate");
      Deno.removeSync(folder, { recursive: true });
    },
  };
}
