// The loop of every JavaScript worker. An exception ends the process, which the client takes for a crash.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

const STDOUT = 1;
const SPENT_BYTES = 1.5 * 2 ** 30;

export function send(reply) {
  const line = Buffer.from(`${JSON.stringify(reply)}\n`);
  for (let written = 0; written < line.length; ) written += writeSync(STDOUT, line, written);
}

export async function serve(answer) {
  console.log = console.error; // the runtime prints too
  for await (const line of createInterface({ input: process.stdin })) {
    const question = JSON.parse(line);
    send({ spent: process.memoryUsage.rss() > SPENT_BYTES, ...(await answer(question)), serial: question.serial });
  }
  process.exit(0);
}
