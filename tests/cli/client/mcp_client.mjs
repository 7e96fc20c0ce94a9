// Starts `devdocs mcp` with the protocol's TypeScript client, makes the calls that it is given, and prints the results.
// Arguments: the client package's folder, how to negotiate the version, and the calls as JSON.
import { createRequire } from "node:module";

const [folder, mode, calls] = process.argv.slice(2);
const require = createRequire(`${folder}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command: "devdocs", args: ["mcp"], env: process.env }));
const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(calls)) {
  results.push(await client.callTool(call));
}
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
