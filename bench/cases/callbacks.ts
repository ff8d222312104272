// Callbacks at a fixed rate. Each is timed from when it was due, so a slow server cannot hide by slowing the sender.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { encrypt, getSignature } from '@wecom/crypto';
import { percentile, report } from '../measure.js';
import { onStage, type Stage } from '../stage.js';

function sealedEvent({ env }: Stage) {
  const fields = {
    ...{ ToUserName: env.WECOM_CORP_ID, FromUserName: 'sys', CreateTime: Math.floor(Date.now() / 1000) },
    ...{ MsgType: 'event', Event: 'change_external_contact', ChangeType: 'transfer_fail' },
    ...{ UserID: 'anyone', ExternalUserID: `wm${randomUUID()}`, FailReason: 'customer_refused' },
  };
  const xml = `<xml>${Object.entries(fields)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('')}</xml>`;
  const sealed = encrypt(env.WECOM_APP_AES_KEY, xml, env.WECOM_CORP_ID);
  const signature = getSignature(env.WECOM_APP_TOKEN, fields.CreateTime, 1, sealed);
  return {
    path: `/callbacks/app?msg_signature=${signature}&timestamp=${fields.CreateTime}&nonce=1`,
    body: `<xml><Encrypt>${sealed}</Encrypt></xml>`,
  };
}

export async function callbacksAt(stage: Stage, perSecond: number, forSeconds: number) {
  // In turn, or a socket could lie idle and be used again just as the server closes it.
  const agent = new Agent({ keepAlive: true, maxSockets: 64, scheduling: 'fifo' });
  const post = ({ path, body }: ReturnType<typeof sealedEvent>) =>
    new Promise((resolve, reject) =>
      request(stage.url + path, { method: 'POST', agent }, (response) =>
        resolve(response.resume().statusCode),
      )
        .on('error', reject)
        .end(body),
    );
  const events = Array.from({ length: perSecond * forSeconds }, () => sealedEvent(stage));
  const stored = () => stage.count(`inbox where cue->>'member' = 'anyone'`);
  const before = await stored();

  const start = performance.now();
  const answers = [];
  for (const [index, event] of events.entries()) {
    const dueAt = start + (index * 1000) / perSecond;
    if (dueAt > performance.now()) await sleep(dueAt - performance.now());
    answers.push(post(event).then((status) => (assert.equal(status, 200), performance.now() - dueAt)));
  }
  const times = await Promise.all(answers);
  const achieved = (events.length * 1000) / (performance.now() - start);
  agent.destroy();
  assert.equal((await stored()) - before, events.length);
  return { achieved, p99: percentile(times, 0.99) };
}

export const callbacks = () =>
  onStage({}, async (stage) => {
    const rows = [];
    for (const rate of [200, 1000, 5000]) {
      const { achieved, p99 } = await callbacksAt(stage, rate, rate > 1000 ? 2 : 5);
      rows.push([
        `${rate} a second offered`,
        `${Math.round(achieved)} stored and answered`,
        `p99 ${Math.round(p99)} ms`,
      ]);
    }
    report('Callbacks, when idle', rows);
  });
