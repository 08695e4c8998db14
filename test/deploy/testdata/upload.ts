// Uploads in each way through a client generated from docs/openapi.json, and prints the answers.
import { listItems, submitBatch, submitFiles, submitJob, type Batch } from "./cairn";
import { client } from "./cairn/client.gen";

async function answers(batch?: Batch) {
  const { data } = await listItems({ path: { id: batch!.id } });
  console.log(data!.data.map((item) => item.result?.answer ?? item.error?.message).join());
}

async function main() {
  client.setConfig({ baseUrl: process.argv[2] });
  const query = { wait: "60s" };
  console.log((await submitJob({ query, body: { stones: "1000000000000", moves: [1, 3, 4] } })).data!.result!.answer);
  console.log((await submitJob({ query, body: "3 3 2\n1 1\n1..\n...\n..2\n" })).data!.result!.answer);
  await answers((await submitBatch({ query: { ...query, label: ["a", "b"] }, body: "5\n6\n" })).data);
  await answers((await submitBatch({ query, body: [{ stones: 6 }, { speeds: [1, 1], grid: ["1..2"] }] })).data);
  await answers((await submitFiles({ query, body: { file: [new File(["8"], "1.in"), new File(["9"], "2.in")] } })).data);
  // @ts-expect-error: a game has a heap or a grid
  const _: Parameters<typeof submitJob>[0]["body"] = { moves: [1] };
}

main();
