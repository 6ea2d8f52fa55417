// The real command line, behind a stopped clock and a network that cannot leave the machine.
import { main } from "../../cli/main.ts";
import { SYSTEM_NETWORK } from "../../scanners/auth_posture/public_get.ts";
import { freezeClock } from "./cli.ts";
import { loopbackNetwork, scriptedNetwork } from "./fake_network.ts";
import type { Stage } from "./remote.ts";

const [staging, ...args] = Deno.args;
const { now, script = { responses: {} }, port, authority }: Stage = JSON.parse(staging!);
Object.assign(SYSTEM_NETWORK, port ? loopbackNetwork(port, authority) : scriptedNetwork(script));
if (now) freezeClock(now);
await main(args);
