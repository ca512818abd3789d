// The worker for onnxruntime-web's WebAssembly provider. Its argument is the package's folder.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { tryModel } from './onnxruntime_web.mjs';
import { send, serve } from './serving.mjs';

const ort = await import(pathToFileURL(`${process.argv[2]}/dist/ort.node.min.mjs`));
ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'fatal';

const host = {
  options: { executionProviders: ['wasm'], logSeverityLevel: 4 },
  read: (path) => new Uint8Array(readFileSync(path)),
  onLoaded: () => send('loaded'),
};
await serve((question) => tryModel(ort, question, host));
