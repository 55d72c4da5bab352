// Times redis-rank, the fastest peer found. Usage: node peer.js URL KEY WORK PLAYERS COUNT. Prints operations a second.
import Redis from "ioredis";
import rank from "redis-rank";

const [url, key, work, players, count] = process.argv.slice(2);
const client = new Redis(url);
const board = new rank.Leaderboard(client, key, { sortPolicy: "high-to-low", updatePolicy: "aggregate" });
const below = (limit) => Math.floor(Math.random() * limit);
const draw = () => Array.from({ length: Number(count) }, () => ({ id: `p${below(players)}`, value: 1 + below(50) }));

async function oneByOne(rows) {
  for (const { id, value } of rows) await board.updateOne(id, value);
}

const works = {
  single: oneByOne,
  concurrent: (rows) => Promise.all(Array.from({ length: 64 }, (_, n) => oneByOne(rows.filter((_, i) => i % 64 === n)))),
  async batch(rows) {
    for (let i = 0; i < rows.length; i += 1000) await board.update(rows.slice(i, i + 1000));
  },
  async around(rows) {
    for (const { id } of rows) await board.around(id, 5, true);
  },
};

await works[work](draw().slice(0, 5000));
const rows = draw();
const began = performance.now();
await works[work](rows);
console.log((rows.length * 1000) / (performance.now() - began));
client.disconnect();
