// The part of the WebGPU worker that runs in Chromium.
import { tryModel } from './onnxruntime_web.mjs';

let placement = [];
// Before the import, since the runtime keeps the functions that it finds.
for (const method of ['debug', 'error', 'info', 'log', 'warn']) {
  console[method] = (line) => String(line).includes('VerifyEachNodeIsAssignedToAnEp]') && placement.push(line);
}
const ort = await import('./ort.bundle.min.mjs');
ort.env.wasm.numThreads = 1;

const host = {
  options: { executionProviders: ['webgpu'], logSeverityLevel: 0 },
  read: async (path) => new Uint8Array(await (await fetch(`/file?${new URLSearchParams({ path })}`)).arrayBuffer()),
};

export async function answer(question) {
  placement = [];
  const reply = await tryModel(ort, question, host);
  return reply.stage ? reply : { ...reply, placement };
}
