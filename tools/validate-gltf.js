// Prints, as JSON, what the Khronos validator says of each glTF file named on the command line.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import validator from "gltf-validator";

const reports = [];
for (const file of process.argv.slice(2)) {
  const { issues, info } = await validator.validateBytes(new Uint8Array(await readFile(file)), {
    externalResourceFunction: (uri) => readFile(resolve(dirname(file), decodeURIComponent(uri))),
  });
  const errors = issues.messages.filter((message) => message.severity === 0).slice(0, 10);
  reports.push({ file, errors, triangles: info?.totalTriangleCount ?? 0 });
}
console.log(JSON.stringify(reports));
