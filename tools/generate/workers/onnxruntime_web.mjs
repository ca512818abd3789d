// Tries a model with onnxruntime-web, under Node or in a page.

const ARRAYS = {
  bool: Uint8Array,
  double: Float64Array,
  float: Float32Array,
  float16: Uint16Array,
  int4: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint4: Uint8Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
};
const TYPE_NAMES = { float: 'float32', double: 'float64' };
// What the binding throws for an output that JavaScript has no tensor for.
const CANNOT_CARRY = /^(unsupported (data )?type|Unsupported tensor type)|Reading data from non-tensor/i;

function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function tensorOf(ort, { type, dims, data, strings }) {
  return new ort.Tensor(TYPE_NAMES[type] ?? type, strings ?? new ARRAYS[type](decoded(data).buffer), dims);
}

// After a trap the module's memory cannot be trusted, so that ends the worker. Any other error is a refusal.
function failure(stage, error) {
  if (error instanceof WebAssembly.RuntimeError) throw error;
  if (error instanceof Error) return { stage, message: error.message, has_run: stage === 'run' };
  return { stage, message: 'an exception that the runtime does not catch', has_run: stage === 'run', spent: true };
}

async function run(ort, session, tensors) {
  if (!tensors.every(({ type }) => type === 'string' || type in ARRAYS)) return {};
  // The binding cannot override an initializer.
  const feeds = tensors.filter(({ name }) => session.inputNames.includes(name));
  try {
    await session.run(Object.fromEntries(feeds.map((feed) => [feed.name, tensorOf(ort, feed)])));
    return { has_run: true };
  } catch (error) {
    return CANNOT_CARRY.test(error.message) ? {} : failure('run', error);
  }
}

// `read` gives the bytes of a file that the question names.
export async function tryModel(ort, question, { options, read, onLoaded }) {
  const model = question.path ? await read(question.path) : decoded(question.model);
  const externalData = [];
  for (const [path, file] of Object.entries(question.data_files)) externalData.push({ path, data: await read(file) });
  let session;
  try {
    const graphOptimizationLevel = question.level;
    session = await ort.InferenceSession.create(model, { ...options, graphOptimizationLevel, externalData });
  } catch (error) {
    return failure('load', error);
  }
  if (question.tensors) onLoaded();
  const reply = question.tensors ? await run(ort, session, question.tensors) : {};
  await session.release();
  return reply;
}
