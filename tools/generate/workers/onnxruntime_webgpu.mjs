// The worker for onnxruntime-web's WebGPU provider. Its arguments are the package's folder and Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

import { serve } from './serving.mjs';

const [packageFolder, chromium] = process.argv.slice(2);
const HOST = '127.0.0.1';
const FLAGS = [
  '--headless',
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--remote-debugging-pipe',
  '--user-data-dir=profile',
  '--no-first-run',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-component-update',
  '--disable-extensions',
  '--disable-quic',
  '--disable-sync',
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${HOST}`,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
const PAGE_FILES = new Map([
  ['/page.mjs', new URL('onnxruntime_webgpu_page.mjs', import.meta.url)],
  ['/onnxruntime_web.mjs', new URL('onnxruntime_web.mjs', import.meta.url)],
  ['/ort.bundle.min.mjs', `${packageFolder}/dist/ort.bundle.min.mjs`],
  ['/ort-wasm-simd-threaded.jsep.wasm', `${packageFolder}/dist/ort-wasm-simd-threaded.jsep.wasm`],
]);

// The only other files that the page may fetch.
let questionFiles = [];

function respond(request, response) {
  const url = new URL(request.url, `http://${HOST}`);
  const file = PAGE_FILES.get(url.pathname) ?? questionFiles.find((path) => path === url.searchParams.get('path'));
  if (!file) return response.writeHead(url.pathname === '/' ? 200 : 404, { 'Content-Type': 'text/html' }).end();
  const type = url.pathname.endsWith('.wasm') ? 'application/wasm' : 'text/javascript';
  return response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(readFileSync(file));
}

// The DevTools protocol on a pipe: JSON, with a NUL after each message.
async function* messagesFrom(pipe) {
  let rest = '';
  for await (const chunk of pipe.setEncoding('utf8')) {
    const texts = (rest + chunk).split('\0');
    rest = texts.pop();
    yield* texts.map((text) => JSON.parse(text));
  }
}

const server = createServer(respond).listen(0, HOST);
await once(server, 'listening');
const browser = spawn(chromium, FLAGS, { stdio: ['ignore', 'ignore', 'inherit', 'pipe', 'pipe'] });
const messages = messagesFrom(browser.stdio[4]);
let lastId = 0;

async function nextMessage(isWanted) {
  for (;;) {
    const { value: message, done } = await messages.next();
    if (done || message.method === 'Inspector.targetCrashed') throw new Error('Chromium crashed');
    if (isWanted(message)) return message;
  }
}

function post(method, params, sessionId) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
}

async function call(method, params, sessionId) {
  post(method, params, sessionId);
  const { result, error } = await nextMessage(({ id }) => id === lastId);
  if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails));
  return result;
}

const { targetId } = await call('Target.createTarget', { url: 'about:blank' });
const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
await call('Page.enable', {}, sessionId);
post('Page.navigate', { url: `http://${HOST}:${server.address().port}/` }, sessionId);
await nextMessage(({ method, params }) => method === 'Page.frameNavigated' && params.frame.url.includes(HOST));
const page = await call('Runtime.evaluate', { expression: 'import("/page.mjs")', awaitPromise: true }, sessionId);

await serve(async (question) => {
  questionFiles = [question.path, ...Object.values(question.data_files)];
  const invocation = {
    objectId: page.result.objectId,
    functionDeclaration: 'function (question) { return this.answer(question); }',
    arguments: [{ value: question }],
    awaitPromise: true,
    returnByValue: true,
  };
  return (await call('Runtime.callFunctionOn', invocation, sessionId)).result.value;
});
